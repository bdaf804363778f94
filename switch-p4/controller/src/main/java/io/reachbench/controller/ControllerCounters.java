package io.reachbench.controller;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;

/** The controller's counters, which outlive its epochs. */
final class ControllerCounters {
    final Counter hotKeyReports;
    final Counter reportsDropped;
    final Counter admissions;
    final Counter evictions;
    final Counter writeBacks;
    final Counter snapshots;
    final Counter snapshotNanos;
    final Counter snapshotSlotReads;
    final Counter snapshotWriteBacks;
    final Counter snapshotBytes;
    final Counter epochsOpened;
    final Counter recoveries;
    final Counter recoveryNanos;
    final Counter recoveredRecords;
    final Counter recoveredSlots;
    final Counter strangers;
    final Counter expiredLeases;
    final Counter malformed;

    ControllerCounters(Counters counters) {
        hotKeyReports = counters.declare(Metrics.HOT_KEY_REPORTS);
        reportsDropped = counters.declare(Metrics.REPORTS_DROPPED);
        admissions = counters.declare(Metrics.ADMISSIONS);
        evictions = counters.declare(Metrics.EVICTIONS);
        writeBacks = counters.declare(Metrics.WRITE_BACKS);
        snapshots = counters.declare(Metrics.SNAPSHOTS);
        snapshotNanos = counters.declare(Metrics.SNAPSHOT_NANOS);
        snapshotSlotReads = counters.declare(Metrics.SNAPSHOT_SLOT_READS);
        snapshotWriteBacks = counters.declare(Metrics.SNAPSHOT_WRITE_BACKS);
        snapshotBytes = counters.declare(Metrics.SNAPSHOT_BYTES);
        epochsOpened = counters.declare(Metrics.EPOCHS_OPENED);
        recoveries = counters.declare(Metrics.RECOVERIES);
        recoveryNanos = counters.declare(Metrics.RECOVERY_NANOS);
        recoveredRecords = counters.declare(Metrics.RECOVERED_RECORDS);
        recoveredSlots = counters.declare(Metrics.RECOVERED_SLOTS);
        strangers = counters.declare(Metrics.FROM_STRANGERS);
        expiredLeases = counters.declare(Metrics.EXPIRED_LEASES);
        malformed = counters.declare(Metrics.MALFORMED);
    }

    /** Rises as long as the controller makes progress. */
    long progress() {
        return admissions.get() + writeBacks.get() + snapshotSlotReads.get();
    }
}
