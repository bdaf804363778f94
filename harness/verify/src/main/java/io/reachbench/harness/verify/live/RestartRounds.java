package io.reachbench.harness.verify.live;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.runtime.cluster.RecoveryStats;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import io.reachbench.runtime.topology.RoleKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Kills the roles, one process at a time or the switch together with a client, and starts each again at once. Before
 * each kill every key is written, which dirties every slot. After it every key is read, before the next writes can hide
 * a loss.
 */
final class RestartRounds implements FaultRounds {
    private static final String TOGETHER = "switch and client together";
    private static final int MAX_WRITE_SWEEPS = 3;

    /**
     * One kill of the switch. Service has resumed once every client has had an answer.
     *
     * @param dirtySlots the keys whose latest record recovery had to get from the clients
     */
    private record SwitchOutage(long dirtySlots, long nanosFromListening, long nanosFromKill) {}

    private final LiveCluster cluster;
    private final RecordedLoad load;
    private final SplittableRandom random;
    private final RunObserver observer;
    private final Map<String, Integer> kills = new TreeMap<>();
    private final List<SwitchOutage> outages = new ArrayList<>();

    RestartRounds(LiveCluster cluster, RecordedLoad load, SplittableRandom random, RunObserver observer) {
        this.cluster = cluster;
        this.load = load;
        this.random = random;
        this.observer = observer;
    }

    @Override
    public void run(Deployment deployment, int ofEach) {
        List<String> victims = new ArrayList<>();
        cluster.file().plan().sites().stream()
                .map(Site::kind)
                .distinct()
                .forEach(kind -> victims.addAll(Collections.nCopies(ofEach, kind)));
        if (victims.contains(RoleKind.SWITCH)) {
            victims.addAll(Collections.nCopies(ofEach, TOGETHER));
        }
        Collections.shuffle(victims, new Random(random.nextLong()));
        for (int i = 0; i < victims.size(); i++) {
            String outcome = victims.get(i).equals(TOGETHER) ? killSwitchAndClient() : killOne(victims.get(i));
            observer.step("Kill " + (i + 1) + " of " + victims.size() + ": " + outcome);
        }
    }

    @Override
    public String faults() {
        return kills.entrySet().stream()
                .map(kind -> kind.getKey() + " " + kind.getValue())
                .collect(Collectors.joining(", ", "Kills with SIGKILL: ", "."));
    }

    @Override
    public List<String> findings() {
        if (outages.isEmpty()) {
            return List.of();
        }
        return List.of(
                "Dirty slots at a kill of the switch: " + FaultRounds.range(outages, SwitchOutage::dirtySlots, 1, ""),
                "From the new switch listening to service: "
                        + FaultRounds.range(outages, SwitchOutage::nanosFromListening, 1e6, " ms"),
                "From the kill to service, with the JVM's start: "
                        + FaultRounds.range(outages, SwitchOutage::nanosFromKill, 1e6, " ms"));
    }

    /** Returns what happened, in a few words. */
    private String killOne(String kind) {
        List<RoleProcess> candidates = cluster.processes().stream()
                .filter(process -> process.kind().equals(kind))
                .toList();
        RoleProcess victim = candidates.get(random.nextInt(candidates.size()));
        Map<String, Long> before = dirtyEverySlot();
        cluster.requireAllAlive();
        load.history.note(victim + " is killed");
        long killedAt = Clock.SYSTEM.nanos();
        victim.kill();
        load.pace = RecordedLoad.Pace.CALM;
        load.outageBegan = Clock.SYSTEM.nanos();
        kills.merge(kind, 1, Integer::sum);
        cluster.up();
        load.history.note("the cluster is ready again");
        long resumedAt = load.awaitResumption();
        String outcome = kind;
        if (kind.equals(RoleKind.SWITCH)) {
            ClusterStatus status = ClusterStatus.take(cluster.file()).requireRunning();
            Answer theSwitch = status.answers().values().stream()
                    .filter(answer -> answer.kind().equals(RoleKind.SWITCH))
                    .findFirst()
                    .orElseThrow();
            SwitchOutage outage = new SwitchOutage(
                    RecoveryStats.between(before, recoveryCounters(status)).get(Metrics.RECOVERED_SLOTS),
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

    /** The other clients are idle meanwhile, so the dead one's file has the only copy of each absorbed write. */
    private String killSwitchAndClient() {
        load.pace = RecordedLoad.Pace.NONE;
        boolean everyRole = random.nextBoolean();
        String victims = everyRole ? "the client process and every role" : "the client process and the switch";
        try (WriterProcess writer = new WriterProcess(cluster.file(), load)) {
            writer.writeEveryKey();
            cluster.requireAllAlive();
            load.history.note(victims + " are killed");
            cluster.processes().stream()
                    .filter(process -> process.kind().equals(RoleKind.SWITCH))
                    .forEach(RoleProcess::kill);
        }
        if (everyRole) {
            cluster.killAll();
        }
        kills.merge(TOGETHER, 1, Integer::sum);
        cluster.up();
        load.history.note("the cluster is ready again");
        load.pass(Operation.Kind.READ);
        return victims;
    }

    /** Leaves the load at its full pace, and returns the counters as they were before the last pass. */
    private Map<String, Long> dirtyEverySlot() {
        Map<String, Long> before = recoveryCounters(ClusterStatus.take(cluster.file()));
        for (int sweeps = 1; ; sweeps++) {
            load.pace = RecordedLoad.Pace.FULL;
            load.pass(Operation.Kind.INSERT);
            Map<String, Long> after = recoveryCounters(ClusterStatus.take(cluster.file()));
            // A snapshot meanwhile has made some of them safe.
            if (sweeps == MAX_WRITE_SWEEPS || new RecoveryStats(after).equals(new RecoveryStats(before))) {
                return before;
            }
            before = after;
        }
    }

    private static Map<String, Long> recoveryCounters(ClusterStatus status) {
        return status.answers().values().stream()
                .map(Answer::counters)
                .filter(Metrics.RECOVERIES::isIn)
                .findFirst()
                .orElse(Map.of());
    }
}
