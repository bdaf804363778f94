package io.reachbench.client.workload;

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

    /** Passes over the operations that are due before {@code nanos}, for a bounded time, and returns how many. */
    long skipTo(long nanos);
}
