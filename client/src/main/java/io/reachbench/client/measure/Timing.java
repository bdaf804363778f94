package io.reachbench.client.measure;

/** What a recorded latency measures. */
public enum Timing {
    /** An operation, from when it was issued. */
    OPERATION,
    /** One request of an operation that has several, from when that request was issued. */
    STEP,
    /** An operation of a paced run, from when it was due. */
    SCHEDULED_OPERATION,
    /** One request of such an operation, from when the operation was due. */
    SCHEDULED_STEP,
    /** The client's check of the data that a request returned. */
    VERIFY,
    /** Closing a session. It belongs to no action, and is filed under the first. */
    CLEANUP;

    /** Whether it starts when the operation was due. */
    public boolean scheduled() {
        return this == SCHEDULED_OPERATION || this == SCHEDULED_STEP;
    }
}
