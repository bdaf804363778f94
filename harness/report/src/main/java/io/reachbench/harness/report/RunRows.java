package io.reachbench.harness.report;

import io.reachbench.harness.results.RunRecord;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.util.Map;
import java.util.Objects;

/** The rows about a run as a whole: YCSB's, which come before the latencies, and ours, which come after. */
public final class RunRows {
    private RunRows() {}

    public static void overall(Rows rows, RunRecord run) {
        double seconds = run.seconds() + (run.cap() == null ? run.closingSeconds() : 0);
        rows.add("OVERALL", "RunTime(ms)", Math.round(seconds * 1e9) / 1_000_000);
        rows.add("OVERALL", "Throughput(ops/sec)", run.rawThroughput());
        if (run.interrupted()) {
            rows.add("OVERALL", "Interrupted", 1);
        }
        if (run.incomplete()) {
            rows.add("OVERALL", "Incomplete", 1);
        }
    }

    /** The target is given apart, since a run in which no operation fell due has no schedule in its record. */
    public static void outcomes(Rows rows, RunRecord run, double target, boolean missedTarget) {
        run.marks().forEach(mark -> rows.add("MARKS", mark.id(), 1));
        RunRecord.OutcomeCounts outcomes = run.outcomes();
        rows.add("OUTCOMES", "Scheduled", outcomes.scheduled());
        rows.add("OUTCOMES", "Completed", outcomes.completed());
        rows.add("OUTCOMES", "Failed", outcomes.failed());
        rows.add("OUTCOMES", "Unknown", outcomes.unknown());
        rows.add("OUTCOMES", "Unsent", outcomes.unsent());
        if (target > 0) {
            rows.add("SCHEDULE", "Target(ops/sec)", target);
            rows.add("SCHEDULE", "MissedTarget", missedTarget ? 1 : 0);
        }
        if (run.schedule() != null) {
            rows.add("SCHEDULE", "MaxLag(us)", run.schedule().maxLagMicros());
        }
    }

    public static void system(Rows rows, RunRecord run) {
        rows.add("CLIENT", "Window", run.plan().window());
        rows.add("CLIENT", "Seed", run.plan().seed());
        run.client().forEach((name, count) -> rows.add("CLIENT", Cells.capitalized(name), count));
        if (!run.serverOps().isEmpty()) {
            rows.add("CACHE", "HitRatio", run.hitRatio());
            rows.add(
                    "SERVERS",
                    "Requests",
                    run.serverOps().stream().mapToLong(Long::longValue).sum());
            rows.add("SERVERS", "BusiestShare", Objects.requireNonNullElse(run.busiestShare(), 0.0));
        }
        run.roles().stream()
                .map(CounterSample.Part::counters)
                .filter(Metrics.RECOVERIES::isIn)
                .forEach(counters -> recovery(rows, counters));
        if (run.backlog() != null) {
            rows.add("BACKLOG", "CompactionBytes", run.backlog().compactionBytes());
            rows.add("BACKLOG", "Level0Files", run.backlog().level0Files());
        }
        if (run.engineMemoryBytes() != null) {
            rows.add("ENGINE", "MemoryBytes", run.engineMemoryBytes());
        }
        run.hitCurve().forEach(point -> rows.add("HIT-CURVE", Long.toString(point.operations()), point.hitRatio()));
        if (run.cap() != null) {
            rows.add("CAPPED", "ServerRate(ops/sec)", run.cap().rate());
            rows.add("CAPPED", "BusiestUtilization", run.cap().utilization());
        }
    }

    private static void recovery(Rows rows, Map<String, Long> counters) {
        rows.add("SNAPSHOTS", "Count", Metrics.SNAPSHOTS.in(counters));
        rows.add("SNAPSHOTS", "Time(ms)", Metrics.SNAPSHOT_NANOS.in(counters) / 1_000_000);
        rows.add("SNAPSHOTS", "WriteBacks", Metrics.SNAPSHOT_WRITE_BACKS.in(counters));
        rows.add("SNAPSHOTS", "Bytes", Metrics.SNAPSHOT_BYTES.in(counters));
        rows.add("RECOVERIES", "Count", Metrics.RECOVERIES.in(counters));
        rows.add("RECOVERIES", "Time(ms)", Metrics.RECOVERY_NANOS.in(counters) / 1_000_000);
        rows.add("RECOVERIES", "DirtySlots", Metrics.RECOVERED_SLOTS.in(counters));
    }
}
