package io.reachbench.harness.ycsb;

import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.Outcomes;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.report.ResultsFile;
import io.reachbench.harness.results.RunMode;
import io.reachbench.runtime.cluster.RecoveryStats;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;

/** The rows about a run as a whole: YCSB's, which come before the latencies, and ours, which come after. */
final class RunRows {
    private RunRows() {}

    static void overall(Rows rows, RunResult run) {
        Measurement measured = run.measured();
        boolean capped = run.mode() == RunMode.CAPPED;
        rows.add("OVERALL", "RunTime(ms)", (capped ? measured.periodNanos() : measured.runNanos()) / 1_000_000);
        rows.add("OVERALL", "Throughput(ops/sec)", run.throughput());
        if (measured.interrupted()) {
            rows.add("OVERALL", "Interrupted", 1);
        }
        if (!run.losses().isEmpty()) {
            rows.add("OVERALL", "Incomplete", 1);
        }
    }

    /** As in YCSB, these cover the life of the process, so the percentage is of that. */
    static void garbageCollection(Rows rows) {
        double uptimeMillis =
                (double) Math.max(1, ManagementFactory.getRuntimeMXBean().getUptime());
        long count = 0;
        long millis = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            String name = collector.getName().replace(' ', '_');
            rows.add("TOTAL_GCS_" + name, "Count", collector.getCollectionCount());
            rows.add("TOTAL_GC_TIME_" + name, "Time(ms)", collector.getCollectionTime());
            rows.add("TOTAL_GC_TIME_%_" + name, "Time(%)", 100 * collector.getCollectionTime() / uptimeMillis);
            count += collector.getCollectionCount();
            millis += collector.getCollectionTime();
        }
        rows.add("TOTAL_GCs", "Count", count);
        rows.add("TOTAL_GC_TIME", "Time(ms)", millis);
        rows.add("TOTAL_GC_TIME_%", "Time(%)", 100 * millis / uptimeMillis);
    }

    /** A section that has the name of one of ours is set apart, so that no row appears twice. */
    static void ofBinding(Rows rows, List<StockBinding.Measured> measured) {
        Set<String> taken = rows.sections();
        for (StockBinding.Measured row : measured) {
            String section = (taken.contains(row.section()) ? "Binding-" : "") + row.section();
            if (row.value() instanceof Double value) {
                rows.add(section, row.name(), Double.isFinite(value) ? value : 0);
            } else {
                rows.add(section, row.name(), row.value().longValue());
            }
        }
    }

    static void outcomes(Rows rows, RunResult run) {
        ResultsFile.marksOf(run).forEach(mark -> rows.add("MARKS", mark.id(), 1));
        Outcomes outcomes = run.measured().outcomes();
        rows.add("OUTCOMES", "Scheduled", outcomes.scheduled());
        rows.add("OUTCOMES", "Completed", outcomes.completed());
        rows.add("OUTCOMES", "Failed", outcomes.failed());
        rows.add("OUTCOMES", "Unknown", outcomes.unknown());
        rows.add("OUTCOMES", "Unsent", outcomes.unsent());
        if (run.plan().target() > 0) {
            rows.add("SCHEDULE", "Target(ops/sec)", run.plan().target());
            rows.add("SCHEDULE", "MissedTarget", run.missedTarget() ? 1 : 0);
        }
        if (run.measured().paced()) {
            rows.add("SCHEDULE", "MaxLag(us)", run.measured().tally().maxLagNanos() / 1000);
        }
    }

    static void system(Rows rows, RunResult run) {
        Measurement measured = run.measured();
        rows.add("CLIENT", "Window", run.plan().window());
        rows.add("CLIENT", "Seed", run.plan().seed());
        measured.growth().sessionTotals().forEach((name, count) -> rows.add("CLIENT", capitalized(name), count));
        List<Long> requests = measured.serverRequests();
        if (!requests.isEmpty()) {
            rows.add("CACHE", "HitRatio", measured.tally().hitRatio());
            rows.add(
                    "SERVERS",
                    "Requests",
                    requests.stream().reduce(0L, Long::sum).longValue());
            rows.add("SERVERS", "BusiestShare", run.busiestShare());
        }
        measured.growth().roles().stream()
                .filter(role -> RecoveryStats.isCountedIn(role.counters()))
                .forEach(role -> upkeep(rows, RecoveryStats.of(role.counters())));
        run.timeline().backlog().ifPresent(backlog -> {
            rows.add("BACKLOG", "CompactionBytes", backlog.compactionBytes());
            rows.add("BACKLOG", "Level0Files", backlog.level0Files());
        });
        run.timeline().engineMemoryBytes().ifPresent(bytes -> rows.add("ENGINE", "MemoryBytes", bytes));
        run.hitCurve().forEach(point -> rows.add("HIT-CURVE", Long.toString(point.operations()), point.hitRatio()));
        if (run.mode() == RunMode.CAPPED) {
            rows.add("CAPPED", "ServerRate(ops/sec)", run.serverRate());
            rows.add("CAPPED", "BusiestUtilization", run.utilization());
        }
    }

    private static void upkeep(Rows rows, RecoveryStats upkeep) {
        rows.add("SNAPSHOTS", "Count", upkeep.snapshots());
        rows.add("SNAPSHOTS", "Time(ms)", upkeep.snapshotNanos() / 1_000_000);
        rows.add("SNAPSHOTS", "WriteBacks", upkeep.snapshotWriteBacks());
        rows.add("SNAPSHOTS", "Bytes", upkeep.snapshotBytes());
        rows.add("RECOVERIES", "Count", upkeep.recoveries());
        rows.add("RECOVERIES", "Time(ms)", upkeep.recoveryNanos() / 1_000_000);
        rows.add("RECOVERIES", "DirtySlots", upkeep.recoveredSlots());
    }

    private static String capitalized(String name) {
        return name.isEmpty() ? name : Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }
}
