package io.reachbench.harness.verify.live;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.net.Clock;
import io.reachbench.runtime.cluster.Replicas;
import io.reachbench.runtime.cluster.Site;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Kills a leader, pauses one or cuts one off, and keeps it so until the others have taken over.
 *
 * <p>A stale read needs a client that still trusts the old leader after another has written to the new one. Clients that
 * are busy learn of an election too soon. So one client only reads, and is silent from before the fault until such a write
 * has been acknowledged.
 */
final class LeaderRounds implements FaultRounds {
    /**
     * With the default, a cut-off leader has mostly stepped down by the time that its successor has taken a write. The cuts
     * come last, so this does not touch the failover figure.
     */
    private static final String ELECTION_IN_CUTS = "1s";

    /** The timeouts are random, so even then only about one cut in four gives the old leader a read to answer. */
    private static final int MAX_EXTRA_CUTS = 60;

    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    /** A lone operation costs a whole round of consensus, and would take the CPUs from a replica that is starting. */
    private static final Duration SLOW_INTERVAL = Duration.ofMillis(50);

    private enum Fault {
        KILL,
        PAUSE,
        CUT
    }

    private final LiveCluster cluster;
    private final Replicas replicas;
    private final RecordedLoad load;
    private final SplittableRandom random;
    private final RunObserver observer;
    private final Map<Fault, Integer> caused = new EnumMap<>(Fault.class);
    private final List<Long> failoverNanos = new ArrayList<>();
    private final List<Long> rebalanceNanos = new ArrayList<>();
    private int readsAtDeposed;

    LeaderRounds(
            LiveCluster cluster, Replicas replicas, RecordedLoad load, SplittableRandom random, RunObserver observer) {
        this.cluster = cluster;
        this.replicas = replicas;
        this.load = load;
        this.random = random;
        this.observer = observer;
    }

    @Override
    public void run(Deployment deployment, int ofEach) {
        load.slowIntervalNanos = SLOW_INTERVAL.toNanos();
        LiveClient reader = load.addQuietClient(deployment, "the reader");
        List<Fault> faults = new ArrayList<>();
        faults.addAll(Collections.nCopies(ofEach, Fault.KILL));
        faults.addAll(Collections.nCopies(ofEach, Fault.PAUSE));
        Collections.shuffle(faults, new Random(random.nextLong()));
        faults.addAll(Collections.nCopies(ofEach, Fault.CUT));
        awaitBalance();
        for (int i = 0; i < faults.size(); i++) {
            if (i == faults.indexOf(Fault.CUT)) {
                cluster.requireAllAlive();
                load.history.note("the cuts begin");
                cluster.restartWith("raft.election", ELECTION_IN_CUTS);
            }
            observer.step("Round " + (i + 1) + " of " + faults.size() + ": " + round(faults.get(i), reader));
        }
        for (int extra = 0; readsAtDeposed == 0; extra++) {
            if (extra == MAX_EXTRA_CUTS) {
                throw new RunFailedException("stale reads were not tested: in all " + count(Fault.CUT)
                        + " cuts the leader had stepped down before the reader could ask it");
            }
            observer.step("Another round, for a read at a deposed leader: " + round(Fault.CUT, reader));
        }
    }

    @Override
    public String faults() {
        return "Leaders killed with SIGKILL: " + count(Fault.KILL) + ", paused with SIGSTOP: " + count(Fault.PAUSE)
                + ", cut off from their peers: " + count(Fault.CUT) + ".";
    }

    @Override
    public List<String> findings() {
        List<String> lines = new ArrayList<>();
        lines.add("Cuts in which the old leader still claimed to lead when it was sent reads of overwritten keys: "
                + readsAtDeposed + ".");
        if (!failoverNanos.isEmpty()) {
            lines.add("From a leader's death to service: "
                    + FaultRounds.range(failoverNanos, nanos -> nanos, 1e6, " ms"));
        }
        if (replicas.replication().groups() > 1 && !rebalanceNanos.isEmpty()) {
            lines.add("From a restarted replica being ready to evenly spread leaders: "
                    + FaultRounds.range(rebalanceNanos, nanos -> nanos, 1e6, " ms"));
        }
        return lines;
    }

    /** Returns what happened, in a few words. */
    private String round(Fault fault, LiveClient reader) {
        load.pace = RecordedLoad.Pace.FULL;
        load.pass(Operation.Kind.INSERT);
        load.pace = RecordedLoad.Pace.CALM;
        List<Site> leaders = awaitBalance();
        load.finish(load.assign(reader, Operation.Kind.READ));
        Site victim = leaders.get(random.nextInt(leaders.size()));
        cluster.requireAllAlive();
        caused.merge(fault, 1, Integer::sum);
        load.pace = RecordedLoad.Pace.FULL;
        String outcome =
                switch (fault) {
                    case KILL -> kill(victim);
                    case PAUSE -> pause(victim, reader);
                    case CUT -> cutOff(victim, reader);
                };
        load.history.note(victim.name() + " is back");
        long backAt = Clock.SYSTEM.nanos();
        awaitBalance();
        if (fault == Fault.KILL) {
            rebalanceNanos.add(Clock.SYSTEM.nanos() - backAt);
        }
        load.pass(Operation.Kind.READ);
        return outcome;
    }

    private String kill(Site victim) {
        load.history.note(victim.name() + " is killed");
        long killedAt = Clock.SYSTEM.nanos();
        processOf(victim).kill();
        long resumedAt = overwrite().stream().mapToLong(load::finish).max().orElseThrow();
        failoverNanos.add(resumedAt - killedAt);
        load.pass(Operation.Kind.READ);
        cluster.up();
        return String.format(
                Locale.ROOT, "killed %s; serving %.0f ms later", victim.name(), (resumedAt - killedAt) / 1e6);
    }

    /** The reads wait in the leader's socket, and it wakes up to them before it has heard of its successor. */
    private String pause(Site victim, LiveClient reader) {
        load.history.note(victim.name() + " is paused");
        KeySweep reads;
        ProcessPause pause = ProcessPause.of(processOf(victim), victim, cluster.file());
        try (pause) {
            reads = overwriteAndRead(reader);
        }
        load.finish(reads);
        return "paused " + victim.name();
    }

    private String cutOff(Site victim, LiveClient reader) {
        cluster.setCutOff(victim, true);
        load.history.note(victim.name() + " is cut off from its peers");
        KeySweep reads = overwriteAndRead(reader);
        boolean claimed = replicas.claimsToLead(victim);
        readsAtDeposed += claimed ? 1 : 0;
        load.finish(reads);
        cluster.setCutOff(victim, false);
        return "cut off " + victim.name() + (claimed ? ", and read from it while it still claimed to lead" : "");
    }

    /** Has each client write the contended keys, which it cannot finish before every group has a leader again. */
    private List<KeySweep> overwrite() {
        load.pace = RecordedLoad.Pace.CALM;
        return load.assignToAll(Operation.Kind.INSERT);
    }

    /** Returns once the reader has sent its first reads. */
    private KeySweep overwriteAndRead(LiveClient reader) {
        List<KeySweep> writes = overwrite();
        load.await(() -> writes.stream().anyMatch(pass -> pass.unanswered() == 0), "no leader had taken over");
        KeySweep reads = load.assign(reader, Operation.Kind.READ);
        load.await(() -> reader.hasSent(reads), "the reader had sent nothing");
        return reads;
    }

    /** Returns the leaders, once every group has one and no replica leads two more than another. */
    private List<Site> awaitBalance() {
        List<Site> leaders = new ArrayList<>();
        load.await(
                () -> {
                    cluster.requireAllAlive();
                    leaders.clear();
                    leaders.addAll(replicas.leaders());
                    return isBalanced(leaders);
                },
                "the leaders were not spread evenly over the replicas",
                POLL_INTERVAL);
        return leaders;
    }

    private boolean isBalanced(List<Site> leaders) {
        IntSummaryStatistics led = cluster.file().plan().sites().stream()
                .mapToInt(site -> Collections.frequency(leaders, site))
                .summaryStatistics();
        return leaders.size() == replicas.replication().groups() && led.getMax() - led.getMin() <= 1;
    }

    private RoleProcess processOf(Site site) {
        return cluster.processes().stream()
                .filter(process -> process.hosts(site))
                .findFirst()
                .orElseThrow();
    }

    private int count(Fault fault) {
        return caused.getOrDefault(fault, 0);
    }
}
