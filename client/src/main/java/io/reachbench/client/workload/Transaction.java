package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One lane's unit of work: one request to the store, or several in a row. The lane reuses it for every operation. */
public abstract class Transaction {
    /** What {@link #advance} returns when no request follows. */
    public static final long DONE = -1;

    /** The lane's operation, which holds each request in turn. */
    protected final Operation operation;

    protected Transaction(Operation operation) {
        this.operation = operation;
    }

    /** Where this thread's work comes from, or null if it is drawn without end. */
    public @Nullable RecordedOperations recorded() {
        return null;
    }

    /** Chooses the next piece of work and fills the lane's operation with its first request. */
    public abstract Action begin();

    /** The key space of the work that was begun last, if the workload names them. */
    public @Nullable String keySpace() {
        return null;
    }

    /** Judges the request that has just ended. This is the store's status, unless the data it returned is wrong. */
    public Status verdict() {
        return operation.status();
    }

    /** Whether {@link #verdict} would now check what the store returned, which is then timed. */
    public boolean checksData() {
        return false;
    }

    /** Why the last {@link #verdict} was a failure. */
    public String cause() {
        return Objects.requireNonNullElse(operation.cause(), "");
    }

    /** Fills the operation with the next request and returns the nanoseconds to wait before it, or {@link #DONE}. */
    public long advance(Status verdict) {
        return DONE;
    }
}
