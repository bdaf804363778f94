package io.reachbench.runtime.topology;

import io.reachbench.api.BadInputException;
import java.util.List;
import java.util.Map;

/** The roles of one kind. A {@link NodeRole} runs on every runtime. One that owns threads or a process implements {@code ThreadedRole}, and cannot be simulated. */
public interface RoleKind {
    String SWITCH = "switch";
    String CONTROLLER = "controller";

    /** Where a role's event loop is pinned. */
    enum Cpu {
        SERVER,
        SWITCH,
        /** Nowhere, since it is mostly idle. */
        ANY
    }

    /** Also the name of the command that runs it. */
    String name();

    Cpu cpu();

    default int count() {
        return 1;
    }

    /** Whether a system can have several, so that a role is called {@code server 3} and not {@code switch}. */
    default boolean numbered() {
        return false;
    }

    /** The names of one role's ports in the {@link AddressBook}. It answers for its status at the last. */
    default List<String> ports(int index) {
        return List.of(numbered() ? name() + "." + index : name());
    }

    /** Throws {@link BadInputException} for settings with which it would not start. */
    default void check() {}

    /** Throws {@link BadInputException} if that runtime cannot run it. */
    default void requireSupported(RuntimeKind runtime) {}

    /** What belongs with the results when it runs in the clients' process. */
    default Map<String, String> facts() {
        return Map.of();
    }
}
