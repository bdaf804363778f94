package io.reachbench.controller;

import io.reachbench.net.Clock;
import io.reachbench.net.Node;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.rack.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots while traffic flows. One packet makes the cut. The slots are then read as they were at the cut and the
 * dirty ones written back, so the servers cover every write up to it. The slots that were readable at the cut, over
 * the servers' own snapshots, are the whole store at that moment.
 */
final class SnapshotCoordinator {
    /** A snapshot that is kept for a client to save. */
    static final class Hold {
        final long client;
        final List<SlotRecord> readableSlots = new ArrayList<>();
        long cut;
        boolean ready;

        Hold(long client) {
            this.client = client;
        }
    }

    private final int epoch;
    private final long periodNanos;
    private final Cache cache;
    private final SlotRegisters slots;
    private final ServerPeers servers;
    private final BiConsumer<CachedKey, Runnable> drain;
    private final Clock clock;
    private final ControllerCounters counters;
    private List<Runnable> waiters = new ArrayList<>();
    private @Nullable Hold hold;
    private int number;
    private boolean running;
    private long nextPeriodic;
    private long wantCovered;
    private long covered;

    SnapshotCoordinator(
            int epoch,
            int lastCut,
            long periodNanos,
            Cache cache,
            SlotRegisters slots,
            ServerPeers servers,
            BiConsumer<CachedKey, Runnable> drain,
            Clock clock,
            ControllerCounters counters) {
        this.epoch = epoch;
        number = lastCut;
        this.periodNanos = periodNanos;
        this.cache = cache;
        this.slots = slots;
        this.servers = servers;
        this.drain = drain;
        this.clock = clock;
        this.counters = counters;
        covered = Versions.startOf(epoch);
        schedule(clock.nanos());
    }

    /** The servers have every absorbed write up to this version. */
    long covered() {
        return covered;
    }

    void wantCovered(long version) {
        wantCovered = Math.max(wantCovered, version);
    }

    /** Runs {@code then} after a snapshot that has not begun yet. */
    void afterNext(Runnable then) {
        waiters.add(then);
    }

    /** There is at most one hold. If there is none, this client gets it, and it is ready after the next snapshot. */
    Hold hold(long client) {
        if (hold == null) {
            hold = new Hold(client);
        }
        return hold;
    }

    @Nullable
    Hold currentHold() {
        return hold;
    }

    void release() {
        hold = null;
    }

    long tick(long now) {
        if (running) {
            return Node.NEVER;
        }
        boolean due =
                now >= nextPeriodic || wantCovered > covered || !waiters.isEmpty() || (hold != null && hold.cut == 0);
        cache.freeze(due);
        if (due && cache.changing() == 0) {
            running = true;
            Countdown.forEach(cache.residents(), drain, () -> take(now));
        }
        return due ? Node.NEVER : nextPeriodic;
    }

    private void take(long began) {
        wantCovered = 0;
        schedule(began);
        long cut = Versions.cutId(epoch, ++number);
        Hold filling = hold != null && hold.cut == 0 ? hold : null;
        if (filling != null) {
            filling.cut = cut;
        }
        List<Runnable> served = waiters;
        waiters = new ArrayList<>();
        slots.cut(number, atCut -> {
            Countdown all = new Countdown(() -> {
                running = false;
                covered = atCut.version();
                if (filling != null) {
                    filling.ready = true;
                }
                counters.snapshots.increment();
                counters.snapshotNanos.add(clock.nanos() - began);
                served.forEach(Runnable::run);
            });
            servers.takeSnapshot(cut, hold == null ? 0 : hold.cut, all.add());
            readSlots(filling, all);
        });
    }

    private void readSlots(@Nullable Hold filling, Countdown all) {
        Countdown reads = new Countdown(() -> {
            cache.freeze(false);
            all.seal();
        });
        for (CachedKey resident : cache.residents()) {
            Runnable read = reads.add();
            slots.readAtCut(resident, slot -> {
                counters.snapshotSlotReads.increment();
                counters.snapshotBytes.add(slot.value().length());
                if (filling != null && slot.readable()) {
                    filling.readableSlots.add(slot.recordOf(resident));
                }
                if (slot.isAheadOf(resident)) {
                    writeBack(resident, slot.recordOf(resident), all.add());
                }
                read.run();
            });
        }
        reads.seal();
    }

    private void writeBack(CachedKey resident, SlotRecord record, Runnable then) {
        servers.writeBack(record, () -> {
            counters.snapshotWriteBacks.increment();
            counters.snapshotBytes.add(
                    (long) record.key().length() + record.value().length());
            resident.writtenBack = record.version();
            then.run();
        });
    }

    private void schedule(long from) {
        nextPeriodic = periodNanos == 0 ? Node.NEVER : from + periodNanos;
    }
}
