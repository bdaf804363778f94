package io.reachbench.client.request;

import io.reachbench.api.Operation;
import io.reachbench.net.Node;
import io.reachbench.protocol.SnapshotSink;
import org.jspecify.annotations.Nullable;

/** One client thread's protocol logic. The defaults suit a client that keeps no records of its own. */
public interface ClientNode extends Node {
    /** Starts an operation. It is sent at the next {@link #tick}. */
    void submit(Operation operation);

    /** Why requests cannot be sent now, or null if they can. */
    @Nullable
    String notReadyReason();

    /** Whether the system has turned this client away. {@link #notReadyReason} says why. */
    default boolean isRefused() {
        return false;
    }

    /** Takes a snapshot and reads it. The client must have joined. The snapshot is kept until it leaves. */
    default void readSnapshot(SnapshotSink sink) {
        sink.failed("this system takes no snapshots");
    }

    /** Abandons the outstanding operations, and asks for the snapshot that brings {@link #recordsAtRisk} to 0. */
    default void beginClosing() {}

    /** How many of the client's preserved records the servers may lack. */
    default int recordsAtRisk() {
        return 0;
    }

    /** Why the controller says that it cannot make those records safe, or null if it does not. */
    default @Nullable String refusal() {
        return null;
    }

    /** How long it is since the controller last made progress in saving those records. */
    default long nanosWithoutProgress() {
        return 0;
    }

    /** Gives the lanes back. Call it only when no record is at risk. The client must not be used afterwards. */
    default void leave() {}
}
