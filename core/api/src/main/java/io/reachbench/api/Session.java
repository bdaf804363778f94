package io.reachbench.api;

import java.util.Map;

/**
 * One client thread's asynchronous connection. That thread opens it, submits operations, polls for their outcomes and
 * closes it, so a session needs no locks. For a store with blocking calls, extend {@link BlockingSession}.
 */
public interface Session extends AutoCloseable {
    /** Starts an operation without waiting for it. At most the session's window of them are outstanding at once. */
    void submit(Operation operation);

    /**
     * Sends what was submitted and completes the operations that have ended. If nothing has happened it waits, for no
     * longer than {@code maxWaitNanos}. It may return early.
     */
    void poll(long maxWaitNanos);

    /** Totals since the session opened, such as {@code retries}. May be called from any thread. */
    default Map<String, Long> counters() {
        return Map.of();
    }

    /** Ends the session once its acknowledged writes are safe. Outstanding operations are abandoned, not completed. */
    @Override
    void close();
}
