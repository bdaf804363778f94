package io.reachbench.client.measure;

import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Buffers one thread's latencies for the {@link TallyCollector}, which gets those of each interval together. The thread
 * records without a lock, and another can deposit its latencies while it is blocked in a slow store.
 */
public final class SampleBuffer {
    private static final int CAPACITY = 256;

    private final TallyCollector collector;
    private final int[] keys = new int[CAPACITY];
    private final long[] endedAt = new long[CAPACITY];
    private final long[] nanos = new long[CAPACITY];

    /** Publishes the entries before it. The recording thread alone changes it. */
    private final AtomicInteger size = new AtomicInteger();

    // Guarded by this.
    private final OutcomeTally ofInterval = new OutcomeTally();
    private int taken;
    private long intervalEndsAt = Long.MAX_VALUE;

    public SampleBuffer(TallyCollector collector) {
        this.collector = collector;
    }

    /** Says when the first interval begins. */
    public synchronized void open(long startNanos) {
        intervalEndsAt = startNanos + collector.intervalNanos();
    }

    /** Records the time between two readings of the run's clock. For one thread at a time. */
    public void record(Timing timing, Action action, Status status, long from, long to) {
        int at = size.getPlain();
        keys[at] = LatencyKey.index(timing, action, status);
        endedAt[at] = to;
        nanos[at] = to - from;
        size.setRelease(at + 1);
        if (at + 1 == CAPACITY) {
            makeRoom();
        }
    }

    /** Deposits the intervals that had ended by then. Any thread may call it. */
    public synchronized void depositUpTo(long time) {
        if (time >= intervalEndsAt) {
            take();
            endIntervalBy(time);
        }
    }

    /** Deposits all that was recorded. */
    public synchronized void depositAll() {
        take();
        collector.deposit(ofInterval);
    }

    private synchronized void makeRoom() {
        take();
        taken = 0;
        size.setRelease(0);
    }

    private void take() {
        int end = size.getAcquire();
        for (int i = taken; i < end; i++) {
            endIntervalBy(endedAt[i]);
            ofInterval.record(keys[i], nanos[i]);
        }
        collector.forward(keys, endedAt, nanos, taken, end);
        taken = end;
    }

    private void endIntervalBy(long time) {
        if (time >= intervalEndsAt) {
            collector.deposit(ofInterval);
            intervalEndsAt = time + collector.intervalNanos() - (time - intervalEndsAt) % collector.intervalNanos();
        }
    }
}
