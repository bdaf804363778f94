package io.reachbench.harness.ycsb;

import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.harness.report.Rows;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;

/** The rows about this process and about a YCSB binding's own measurements, which no run's record holds. */
final class ProcessRows {
    private ProcessRows() {}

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
}
