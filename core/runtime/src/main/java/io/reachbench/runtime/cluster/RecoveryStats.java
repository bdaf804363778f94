package io.reachbench.runtime.cluster;

import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Describes what recoveries and snapshots have cost, from the counters of the role that does them. */
public record RecoveryStats(Map<String, Long> counters) {
    /** What was added between two readings of the same counters. */
    public static RecoveryStats between(Map<String, Long> earlier, Map<String, Long> later) {
        Map<String, Long> growth = new HashMap<>(later);
        growth.replaceAll((name, value) -> value - earlier.getOrDefault(name, 0L));
        return new RecoveryStats(growth);
    }

    public long get(Metric metric) {
        return metric.in(counters);
    }

    public String describeRecoveries() {
        return String.format(
                Locale.ROOT,
                "recoveries: %,d in %,.1f ms, which saved %,d dirty slots",
                get(Metrics.RECOVERIES),
                get(Metrics.RECOVERY_NANOS) / 1e6,
                get(Metrics.RECOVERED_SLOTS));
    }

    public String describeSnapshots() {
        return String.format(
                Locale.ROOT,
                "snapshots: %,d in %,.1f ms, which wrote %,d slots back and moved %,d bytes of keys and values",
                get(Metrics.SNAPSHOTS),
                get(Metrics.SNAPSHOT_NANOS) / 1e6,
                get(Metrics.SNAPSHOT_WRITE_BACKS),
                get(Metrics.SNAPSHOT_BYTES));
    }
}
