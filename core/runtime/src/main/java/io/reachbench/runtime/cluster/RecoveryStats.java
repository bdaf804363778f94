package io.reachbench.runtime.cluster;

import io.reachbench.metrics.Metrics;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What recoveries and snapshots have cost, from the counters of a role that does them. Zero for any other. */
public record RecoveryStats(
        long recoveries,
        long recoveryNanos,
        long recoveredSlots,
        long snapshots,
        long snapshotNanos,
        long snapshotWriteBacks,
        long snapshotBytes) {
    public static RecoveryStats of(Map<String, Long> counters) {
        return new RecoveryStats(
                Metrics.RECOVERIES.in(counters),
                Metrics.RECOVERY_NANOS.in(counters),
                Metrics.RECOVERED_SLOTS.in(counters),
                Metrics.SNAPSHOTS.in(counters),
                Metrics.SNAPSHOT_NANOS.in(counters),
                Metrics.SNAPSHOT_WRITE_BACKS.in(counters),
                Metrics.SNAPSHOT_BYTES.in(counters));
    }

    public static boolean isCountedIn(Map<String, Long> counters) {
        return Metrics.RECOVERIES.isIn(counters);
    }

    /** What was added between two readings of the same counters. */
    public static RecoveryStats between(Map<String, Long> earlier, Map<String, Long> later) {
        return of(later.keySet().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> later.getOrDefault(name, 0L) - earlier.getOrDefault(name, 0L))));
    }

    public String describeRecoveries() {
        return String.format(
                Locale.ROOT,
                "recoveries: %,d in %,.1f ms, which saved %,d dirty slots",
                recoveries,
                recoveryNanos / 1e6,
                recoveredSlots);
    }

    public String describeSnapshots() {
        return String.format(
                Locale.ROOT,
                "snapshots: %,d in %,.1f ms, which wrote %,d slots back and moved %,d bytes of keys and values",
                snapshots,
                snapshotNanos / 1e6,
                snapshotWriteBacks,
                snapshotBytes);
    }
}
