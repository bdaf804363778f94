package io.reachbench.api;

import java.util.concurrent.locks.LockSupport;

/** A session for a store whose calls block. Each operation ends before the next starts, so its window is one. */
public abstract class BlockingSession implements Session {
    /** Does the operation. An exception fails it with {@link Status#ERROR}, and its text is shown to the user. */
    protected abstract Status execute(Operation operation) throws Exception;

    @Override
    public final void submit(Operation operation) {
        Status status;
        try {
            status = execute(operation);
        } catch (Exception e) {
            operation.fail(Status.ERROR, e.toString());
            return;
        }
        operation.complete(status);
    }

    @Override
    public final void poll(long maxWaitNanos) {
        LockSupport.parkNanos(maxWaitNanos);
    }

    @Override
    public void close() {}
}
