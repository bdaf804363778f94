package io.reachbench.controller;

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
        hotKeyReports = counters.declare("hotKeyReports");
        reportsDropped = counters.declare("reportsDropped");
        admissions = counters.declare("admissions");
        evictions = counters.declare("evictions");
        writeBacks = counters.declare("writeBacks");
        snapshots = counters.declare("snapshots");
        snapshotNanos = counters.declare("snapshotNanos");
        snapshotSlotReads = counters.declare("snapshotSlotReads");
        snapshotWriteBacks = counters.declare("snapshotWriteBacks");
        snapshotBytes = counters.declare("snapshotBytes");
        epochsOpened = counters.declare("epochsOpened");
        recoveries = counters.declare("recoveries");
        recoveryNanos = counters.declare("recoveryNanos");
        recoveredRecords = counters.declare("recoveredRecords");
        recoveredSlots = counters.declare("recoveredSlots");
        strangers = counters.declare("fromStrangers");
        expiredLeases = counters.declare("expiredLeases");
        malformed = counters.declare("malformed");
    }

    /** Rises as long as the controller gets anywhere. */
    long progress() {
        return admissions.get() + writeBacks.get() + snapshotSlotReads.get();
    }
}
