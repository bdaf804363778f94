package io.reachbench.client.workload;

import java.util.concurrent.locks.LockSupport;

/** One thread's operations where they are recorded and not drawn: they can run out, and may have times of their own. */
public interface RecordedOperations {
    /** What {@link #nextDueNanos} returns after the last operation. */
    long ENDED = Long.MAX_VALUE;

    /** What it returns while the next operation is still being read. */
    long NOT_READY = -1;

    /** Whether the operations have times. If not, each is due at 0. */
    boolean timed();

    /** When the next operation is due, from the start of the warm-up. A transaction may begin only after a time. */
    long nextDueNanos();

    /** As {@link #nextDueNanos}, but waits for the next to be read. Only a run's one thread may, or it could wait for the others. */
    default long awaitNextDueNanos() {
        long due = nextDueNanos();
        for (; due == NOT_READY; due = nextDueNanos()) {
            LockSupport.parkNanos(100_000);
        }
        return due;
    }

    /** Passes over the operations that are due before {@code nanos}, for a bounded time, and returns how many. */
    long skipTo(long nanos);
}
