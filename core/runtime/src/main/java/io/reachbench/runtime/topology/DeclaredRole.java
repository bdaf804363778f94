package io.reachbench.runtime.topology;

import io.reachbench.api.BadInputException;
import java.util.Map;

/**
 * What the roles of one kind run. A {@link NodeRole} runs on every runtime. One that owns threads or a process
 * implements {@code ThreadedRole}, and cannot be simulated.
 */
public interface DeclaredRole {
    RoleKind kind();

    /** Throws {@link BadInputException} for settings with which it would not start. */
    default void check() {}

    /** Throws {@link BadInputException} if that runtime cannot run it. */
    default void requireSupported(RuntimeKind runtime) {}

    /** What belongs with the results when it runs in the clients' process. */
    default Map<String, String> facts() {
        return Map.of();
    }
}
