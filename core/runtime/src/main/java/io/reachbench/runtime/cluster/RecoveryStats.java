package io.reachbench.runtime.cluster;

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
                counters.getOrDefault("recoveries", 0L),
                counters.getOrDefault("recoveryNanos", 0L),
                counters.getOrDefault("recoveredSlots", 0L),
                counters.getOrDefault("snapshots", 0L),
                counters.getOrDefault("snapshotNanos", 0L),
                counters.getOrDefault("snapshotWriteBacks", 0L),
                counters.getOrDefault("snapshotBytes", 0L));
    }

    public static boolean isCountedIn(Map<String, Long> counters) {
        return counters.containsKey("recoveries");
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
