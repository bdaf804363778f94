package io.reachbench.net;

import java.util.Optional;

/** A {@link Node} that takes time to become ready, or must hand something over as it stops. Only its thread calls it. */
public interface Lifecycle {
    /** That of a node which is ready at once and holds nothing. */
    Lifecycle NONE = new Lifecycle() {};

    static Lifecycle of(Node node) {
        return node instanceof Lifecycle own ? own : NONE;
    }

    default boolean isReady() {
        return true;
    }

    /** What keeps it from becoming ready, or from stopping. */
    default String notReadyReason() {
        return "";
    }

    /** A number that changes while it makes progress, so that a long wait can be told from a stall. */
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

    /** Why its write-backs are stuck, if a server refuses them. They are still repeated. */
    default Optional<String> refusal() {
        return Optional.empty();
    }
}
