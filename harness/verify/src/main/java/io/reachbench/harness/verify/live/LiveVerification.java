package io.reachbench.harness.verify.live;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.cluster.ProcessRuntime;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.verify.Values;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Puts a real cluster through {@link FaultRounds} of faults under load, kills it all, reads every key back, and checks the
 * history.
 */
public final class LiveVerification {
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

    /** Short rounds, logs that are cut often, and the default timeout, which a failover must not have to wait for. */
    private static final Settings REPLICA_DEFAULTS = Settings.empty()
            .with("recordcount", "1000")
            .with("fieldlength", "128")
            .with("threadcount", "2")
            .with("retries", "12")
            .with("raft.logsize", "256KB");

    /** What {@link Values} needs of the records. */
    private static final Settings FIXED = Settings.empty()
            .with("table", Values.TABLE)
            .with("fieldnameprefix", "field")
            .with("fieldcount", "1")
            .with("requestdistribution", "exactzipfian");

    /** @param lines what was done and measured, whether or not it failed */
    public record Report(Optional<String> failure, List<String> lines) {}

    private final LiveCluster cluster;
    private final Settings settings;
    private final CoreWorkload dataset;
    private final SplittableRandom random;
    private final RunObserver observer;
    private final RecordedLoad load;

    private LiveVerification(LiveCluster cluster, long seed, RunObserver observer) {
        this.cluster = cluster;
        this.observer = observer;
        settings = cluster.file().settings();
        dataset = new CoreWorkload(settings);
        random = new SplittableRandom(seed);
        load = new RecordedLoad(
                RecordedLoad.keysOf(dataset, settings),
                Math.max(Values.MIN_BYTES, dataset.minFieldBytes()),
                observer::stopRequested);
    }

    /** The seed decides the order of the kills and the clients' choices. Timing decides the rest. */
    public static Report run(
            Binding binding,
            Settings assigned,
            int killsOfEach,
            long seed,
            ProcessRuntime runtime,
            RunObserver observer) {
        TopologyBinding declared = TopologyBinding.of(binding)
                .orElseThrow(() -> new BadInputException(binding.name() + " has no roles to run as a cluster"));
        Settings given = runtime.fileSettings();
        // A cluster file's workload is for its benchmarks. The history's one clock is this process's, so that is the
        // client.
        for (Setting<?> setting :
                Catalog.general().values().stream().flatMap(List::stream).toList()) {
            given = given.without(setting);
        }
        given = runtime.withLocalClients(given.with(assigned));
        Settings settings = DEFAULTS.with(given).with(FIXED);
        ClusterPlan plan =
                new ClusterPlan(declared, settings, new CoreWorkload(settings), new Addresses(Settings.empty()));
        if (plan.replicas().isPresent()) {
            if (assigned.asMap().containsKey("processes")) {
                throw new BadInputException("processes does not go with --live here: each replica needs its own");
            }
            settings = REPLICA_DEFAULTS
                    .with(given)
                    .with(FIXED)
                    .with("processes", "" + plan.sites().size());
        }
        Retention.requireLasting(
                binding, settings, "killing its servers loses writes by design. Verify with another engine");
        requireRoom(settings, killsOfEach);
        try (LiveCluster cluster = new LiveCluster(binding, settings, runtime, observer)) {
            observer.step("Starting a cluster in " + cluster.file().path().getParent());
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
        double needed = 4.0 * killsOfEach * (double) (keys + 1000) * HEAP_BYTES_PER_KEY_AND_KILL;
        if (needed > (double) Runtime.getRuntime().maxMemory()) {
            throw new BadInputException(String.format(
                    Locale.ROOT,
                    "the history of --kills %d on %,d keys needs a larger heap: add -jvm-args -Xmx%.0fg",
                    killsOfEach,
                    keys,
                    Math.ceil(1.1 * needed / (1 << 30))));
        }
    }

    private Report verify(int killsOfEach) {
        FaultRounds rounds = cluster.file()
                .plan()
                .replicas()
                .<FaultRounds>map(replicas -> new LeaderRounds(cluster, replicas, load, random, observer))
                .orElseGet(() -> new RestartRounds(cluster, load, random, observer));
        Optional<String> failure;
        try {
            try (Deployment deployment = attach()) {
                load.start(deployment, settings.get(DriverSettings.THREADS), random, RecordedLoad.Pace.CALM);
                rounds.run(deployment, killsOfEach);
                load.end();
            }
            readBackAfterKillingAll();
            observer.step("Checking the history");
            failure = load.history.check();
        } catch (RunFailedException e) {
            if (observer.stopRequested()) {
                throw e;
            }
            failure = Optional.of(e.getMessage() + System.lineSeparator() + load.history.recentNotes());
        } finally {
            load.pace = RecordedLoad.Pace.ABANDONED;
        }
        failure = failure.map(cause -> cause + System.lineSeparator() + cluster.postMortem());
        String operations = String.format(
                Locale.ROOT,
                "%,d operations on %,d keys were answered, and %,d writes ended as unknown.",
                load.answered.get(),
                load.keys.size(),
                load.unknown.get());
        List<String> lines = new ArrayList<>(List.of(rounds.faults(), operations));
        lines.addAll(rounds.findings());
        return new Report(failure, lines);
    }

    /** Closed clients keep nothing, so all that they were told must now be in the servers' logs. */
    private void readBackAfterKillingAll() {
        cluster.requireAllAlive();
        observer.step("Killing every role, and reading every key from a new start");
        load.history.note("every role is killed");
        cluster.killAll();
        cluster.up();
        try (Deployment deployment = attach()) {
            load.start(deployment, 1, random, RecordedLoad.Pace.NONE);
            load.pass(Operation.Kind.READ);
            load.end();
        }
    }

    private Deployment attach() {
        return cluster.file().attach(settings, dataset, observer::warn);
    }
}
