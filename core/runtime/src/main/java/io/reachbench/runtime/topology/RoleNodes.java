package io.reachbench.runtime.topology;

import io.reachbench.net.Node;
import java.util.List;
import java.util.Optional;

/** A started {@link NodeRole}. Only its event loop calls it. */
public interface RoleNodes {
    /** A role that is ready at once and holds nothing that it must hand over. */
    static RoleNodes of(Node... nodes) {
        return () -> List.of(nodes);
    }

    /** One for each port. */
    List<Node> nodes();

    default boolean isReady() {
        return true;
    }

    /** What keeps it from becoming ready, or from stopping. */
    default String waitsFor() {
        return "";
    }

    /** A number that changes while it gets on with either, so that a long wait can be told from a stall. */
    default long progress() {
        return 0;
    }

    /** Whether a recovery waits for the records of a client that is silent. */
    default boolean awaitsClientRecords() {
        return false;
    }

    /** Starts writing what it holds back to the servers. */
    default void beginStopping() {}

    default boolean hasStopped() {
        return true;
    }

    /** Why the servers refuse its write-backs, if they do. */
    default Optional<String> refusal() {
        return Optional.empty();
    }
}
