package io.reachbench.harness.live;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.cluster.Census;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.Observer;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.verify.Values;
import io.reachbench.net.Clock;
import io.reachbench.net.cluster.Clusterable;
import io.reachbench.net.cluster.Inquiry.Answer;
import io.reachbench.net.cluster.Site;
import io.reachbench.net.cluster.Upkeep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Kills the roles of a real cluster, one process at a time, under load. Before each kill every key is written, which
 * dirties every slot. After it every key is read, before the next writes can hide a loss.
 */
public final class LiveVerification {
    private static final String SWITCH = "switch";
    private static final int MAX_WRITE_PASSES = 3;

    /** A round has about three operations for each key, and the history keeps about 100 bytes of each. */
    private static final long HEAP_BYTES_PER_KEY_AND_KILL = 400;

    /** A tenth more keys than the default cache has slots, and clients that outwait any restart. */
    private static final Settings DEFAULTS = Settings.empty()
            .with("recordcount", "11000")
            .with("fieldlength", "128")
            .with("threadcount", "2")
            .with("processes", "2")
            .with("timeout", "200ms")
            .with("retries", "300")
            .with("snapshot.period", "2s");

    /** What {@link Values} needs of the records. */
    private static final Settings FIXED = Settings.empty()
            .with("table", Values.TABLE)
            .with("fieldnameprefix", "field")
            .with("fieldcount", "1")
            .with("requestdistribution", "exactzipfian");

    private final LiveCluster cluster;
    private final Settings settings;
    private final CoreWorkload dataset;
    private final SplittableRandom random;
    private final Observer observer;
    private final Load load;
    private final Map<String, Integer> kills = new TreeMap<>();
    private final List<LiveReport.SwitchOutage> outages = new ArrayList<>();

    private LiveVerification(LiveCluster cluster, long seed, Observer observer) {
        this.cluster = cluster;
        this.observer = observer;
        settings = cluster.file.settings();
        dataset = new CoreWorkload(settings);
        random = new SplittableRandom(seed);
        load = new Load(
                dataset.hottestKeys(Math.toIntExact(settings.get(WorkloadSettings.RECORD_COUNT))),
                Math.max(Values.MIN_BYTES, dataset.minFieldBytes()),
                observer::stopRequested);
    }

    /** The seed decides the order of the kills and the clients' choices. Timing decides the rest. */
    public static LiveReport run(
            Binding binding, Settings given, int killsOfEach, long seed, Catalog catalog, Observer observer) {
        if (!(binding instanceof Clusterable)) {
            throw new BadInputException(binding.name() + " has no roles to run as a cluster");
        }
        Settings settings = DEFAULTS.with(given).with(FIXED);
        Retention.requireLasting(
                binding, settings, "killing its servers loses writes by design. Verify with another engine");
        requireRoom(settings, killsOfEach);
        try (LiveCluster cluster = new LiveCluster(binding, settings, catalog, observer)) {
            observer.step("Starting a cluster in " + cluster.file.path().getParent());
            cluster.up();
            return new LiveVerification(cluster, seed, observer).verify(killsOfEach);
        }
    }

    private static void requireRoom(Settings settings, int killsOfEach) {
        long keys = settings.get(WorkloadSettings.RECORD_COUNT);
        if (killsOfEach < 1) {
            throw new BadInputException("--kills " + killsOfEach + ": expected at least 1");
        } else if (keys < 1) {
            throw new BadInputException(settings.describe(WorkloadSettings.RECORD_COUNT) + ": expected at least 1");
        }
        double needed = 3.0 * killsOfEach * (double) (keys + 1000) * HEAP_BYTES_PER_KEY_AND_KILL;
        if (needed > (double) Runtime.getRuntime().maxMemory()) {
            throw new BadInputException(String.format(
                    Locale.ROOT,
                    "the history of --kills %d on %,d keys needs a larger heap: add -jvm-args -Xmx%.0fg",
                    killsOfEach,
                    keys,
                    Math.ceil(1.1 * needed / (1 << 30))));
        }
    }

    private LiveReport verify(int killsOfEach) {
        Optional<String> failure;
        try {
            killUnderLoad(killsOfEach);
            readBackAfterKillingAll();
            observer.step("Checking the history");
            failure = load.history.check();
        } catch (RunFailedException e) {
            if (observer.stopRequested()) {
                throw e;
            }
            failure = Optional.of(e.getMessage() + System.lineSeparator() + load.history.recentNotes());
        } finally {
            load.pace = Load.Pace.ABANDONED;
        }
        return new LiveReport(kills, load.keys.size(), load.answered.get(), load.unknown.get(), outages, failure);
    }

    private void killUnderLoad(int killsOfEach) {
        List<String> victims = new ArrayList<>();
        cluster.file.plan().sites().stream()
                .map(Site::kind)
                .distinct()
                .forEach(kind -> victims.addAll(Collections.nCopies(killsOfEach, kind)));
        Collections.shuffle(victims, new Random(random.nextLong()));
        try (Deployment deployment = attach()) {
            load.start(deployment, settings.get(DriverSettings.THREADS), random, Load.Pace.CALM);
            for (int i = 0; i < victims.size(); i++) {
                observer.step("Kill " + (i + 1) + " of " + victims.size() + ": " + killOne(victims.get(i)));
            }
            load.end();
        }
    }

    /** Returns what happened, in a few words. */
    private String killOne(String kind) {
        List<RoleProcess> candidates = cluster.processes().stream()
                .filter(process -> process.kind().equals(kind))
                .toList();
        RoleProcess victim = candidates.get(random.nextInt(candidates.size()));
        Map<String, Long> before = dirtyEverySlot();
        requireAllAlive();
        load.history.note(victim + " is killed");
        long killedAt = Clock.SYSTEM.nanos();
        victim.kill();
        load.pace = Load.Pace.CALM;
        load.outageBegan = Clock.SYSTEM.nanos();
        kills.merge(kind, 1, Integer::sum);
        cluster.up();
        load.history.note("the cluster is ready again");
        long resumedAt = load.awaitResumption();
        String outcome = kind;
        if (kind.equals(SWITCH)) {
            Census census = Census.take(cluster.file).requireRunning();
            Answer theSwitch = census.answers().values().stream()
                    .filter(answer -> answer.kind().equals(SWITCH))
                    .findFirst()
                    .orElseThrow();
            LiveReport.SwitchOutage outage = new LiveReport.SwitchOutage(
                    Upkeep.between(before, upkeepCounters(census)).recoveredSlots(),
                    resumedAt - theSwitch.listeningSince(),
                    resumedAt - killedAt);
            outages.add(outage);
            outcome += String.format(
                    Locale.ROOT,
                    ", with %,d dirty slots; serving %.0f ms after it listened again",
                    outage.dirtySlots(),
                    outage.nanosFromListening() / 1e6);
        }
        load.pass(Operation.Kind.READ);
        return outcome;
    }

    /** Leaves the load at its full pace, and returns the counters as they were before the last pass. */
    private Map<String, Long> dirtyEverySlot() {
        Map<String, Long> before = upkeepCounters(Census.take(cluster.file));
        for (int passes = 1; ; passes++) {
            load.pace = Load.Pace.FULL;
            load.pass(Operation.Kind.INSERT);
            Map<String, Long> after = upkeepCounters(Census.take(cluster.file));
            // A snapshot meanwhile has made some of them safe.
            if (passes == MAX_WRITE_PASSES || Upkeep.of(after).equals(Upkeep.of(before))) {
                return before;
            }
            before = after;
        }
    }

    /** Closed clients keep nothing, so all that they were told must now be in the servers' logs. */
    private void readBackAfterKillingAll() {
        requireAllAlive();
        observer.step("Killing every role, and reading every key from a new start");
        load.history.note("every role is killed");
        cluster.killAll();
        cluster.up();
        try (Deployment deployment = attach()) {
            load.start(deployment, 1, random, Load.Pace.NONE);
            load.pass(Operation.Kind.READ);
            load.end();
        }
    }

    /** The next restart would hide a role that has died of its own accord. */
    private void requireAllAlive() {
        for (RoleProcess process : cluster.processes()) {
            if (!process.isAlive()) {
                throw new RunFailedException(process + " ended without being killed: " + process.lastWords());
            }
        }
    }

    private Deployment attach() {
        return cluster.file.attached().deploy(settings, dataset, observer::warn);
    }

    private static Map<String, Long> upkeepCounters(Census census) {
        return census.answers().values().stream()
                .map(Answer::counters)
                .filter(Upkeep::isCountedIn)
                .findFirst()
                .orElse(Map.of());
    }
}
