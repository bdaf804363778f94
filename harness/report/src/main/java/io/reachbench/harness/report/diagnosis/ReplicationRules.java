package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;

import io.reachbench.api.Setting;
import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.metrics.Metrics;
import java.util.Optional;

/** Limits of servers that agree on a log. Its threads are the library's, and report no times of their own. */
final class ReplicationRules {
    /** Entries that were being committed, on average. */
    private static final double COMMITTING = 0.7;

    private static final Setting<Boolean> SYNC = Setting.flag(KnownProperty.RAFT_SYNC.key(), "on", "");

    private ReplicationRules() {}

    static Optional<Finding> election(Observations run) {
        // A replica that was restarted counts from 0 again.
        long terms = run.growth().servers().stream()
                .mapToLong(server -> Math.max(0, server.get(Metrics.TERMS_LED)))
                .sum();
        if (terms == 0) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.ELECTION, true)
                .summary("A leader changed during the run, and its group served nothing until the"
                        + " new one was ready.")
                .evidence(
                        "leaders elected: %,d, with %s. Changes of leader that the clients learnt of: %,d",
                        terms, run.setting(KnownProperty.RAFT_ELECTION), run.ofClients(Metrics.GUIDANCE_CHANGES))
                .remedy("Unless a replica was meant to fail, raise raft.election above the longest"
                        + " pause, or lower window."));
    }

    /** Entries are always being committed under load. They limit only a run whose CPUs have room. */
    static Optional<Finding> commitWaits(Observations run) {
        long nanos = run.total(Metrics.COMMIT_NANOS);
        double committing = run.share((double) nanos);
        if (committing < COMMITTING
                || SaturationRules.isMachineSaturated(run)
                || run.workers().stream().anyMatch(SaturationRules::isSaturated)) {
            return Optional.empty();
        }
        long commits = Math.max(1, run.total(Metrics.COMMITS));
        boolean syncs = run.parsed(SYNC);
        String steps =
                (syncs ? "synced to disk" : "written") + (run.growth().servers().size() > 1 ? " by a majority" : "");
        return Optional.of(finding(Cause.RAFT_LOG, run.fellShort())
                .summary("Requests waited for the Raft log, whose entries are applied once they are " + steps + ".")
                .evidence(
                        "%,d entries took %,.0f us each, and on average %.1f were under way",
                        commits, (double) nanos / 1e3 / (double) commits, committing)
                .evidence(SaturationRules.use(run))
                .remedy("Raise window, so that more requests share an entry."
                        + (syncs
                                ? " raft.sync=off, which is unsafe, shows what a faster disk for datadir could gain."
                                : "")
                        + readsBesideTheLog(run)));
    }

    static Optional<Finding> threadsBusy(Observations run) {
        double workers = run.running(thread -> true);
        if (!run.isReplicated()
                || !SaturationRules.isMachineSaturated(run)
                || CpuRules.ofOtherThreads(run) <= workers) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.REPLICATION_CPU, run.fellShort())
                .summary("This machine's CPUs were all busy, most of all with the threads that"
                        + " replicate and apply the log.")
                .evidence(SaturationRules.use(run))
                .remedy("Use more cores, or raise window and batch so that more requests share an entry."
                        + readsBesideTheLog(run)));
    }

    private static String readsBesideTheLog(Observations run) {
        return run.value(KnownProperty.RAFT_READ).equalsIgnoreCase("log")
                ? " raft.read=readindex keeps reads out of the log."
                : "";
    }
}
