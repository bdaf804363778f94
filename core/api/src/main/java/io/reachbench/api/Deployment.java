package io.reachbench.api;

import java.util.List;
import java.util.Map;

/** A system under test that is ready to serve. */
public interface Deployment extends AutoCloseable {
    /**
     * Opens a session on the thread that will use it. Several threads may call this at once.
     *
     * @param thread the client thread's number, from 0
     * @param window the most operations that the caller keeps outstanding
     */
    Session connect(int thread, int window);

    /** Is told whether the sessions that are opened next load the records or run on them. */
    default void beginPhase(boolean load) {}

    /** The window to use when the user sets none. 1 means that sessions block, and a larger window gains nothing. */
    default int preferredWindow() {
        return 1;
    }

    /** The parts of the system, with the servers in partition order. */
    default List<Role> roles() {
        return List.of();
    }

    /** What was chosen or found at start-up and belongs with the results, such as the transport in use. */
    default Map<String, String> facts() {
        return Map.of();
    }

    /** Makes every acknowledged write safe and stops what {@link Binding#deploy} started. Sessions close first. */
    @Override
    default void close() {}
}
