package io.reachbench.api;

/** How an operation ended. The names are printed in {@code Return=} rows, and all but the last two are YCSB's. */
public enum Status {
    OK,
    BATCHED_OK,
    NOT_FOUND,
    ERROR,
    NOT_IMPLEMENTED,
    /** The store answered with data that was never written. */
    UNEXPECTED_STATE,
    BAD_REQUEST,
    FORBIDDEN,
    SERVICE_UNAVAILABLE,
    /** No answer came, and the operation changed nothing. */
    TIMEOUT,
    /** No answer came to a write, which may or may not take effect. */
    UNKNOWN;

    /** Whether the store did the operation and answered it. Only these count towards throughput. */
    public boolean answered() {
        return this == OK || this == BATCHED_OK || this == NOT_FOUND;
    }
}
