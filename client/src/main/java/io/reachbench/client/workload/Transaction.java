package io.reachbench.client.workload;

import io.reachbench.api.Status;
import org.jspecify.annotations.Nullable;

/** One lane's unit of work, used again and again. It is one request to the store, or several in a row. */
public interface Transaction {
    /** What {@link #advance} returns when no request follows. */
    long DONE = -1;

    /** Where this thread's work comes from, or null if it is drawn without end. */
    default @Nullable RecordedOperations recorded() {
        return null;
    }

    /** Chooses the next piece of work and fills the lane's operation with its first request. */
    Action begin();

    /** Judges the request that has just ended. This is the store's status, unless the data it returned is wrong. */
    Status verdict();

    /** Whether {@link #verdict} would now check what the store returned, which is then timed. */
    default boolean checksData() {
        return false;
    }

    /** Why the last {@link #verdict} was a failure. */
    String cause();

    /** Fills the operation with the next request and returns the nanoseconds to wait before it, or {@link #DONE}. */
    long advance(Status verdict);
}
