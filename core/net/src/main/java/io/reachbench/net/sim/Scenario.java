package io.reachbench.net.sim;

import io.reachbench.api.Operation;
import io.reachbench.net.SnapshotSink;
import java.util.Optional;

/** A system running in a simulation, with the ways in which it can be hurt without voiding its promises. */
public interface Scenario {
    /** A client of the system. Its operations end inside the simulation's events. */
    interface Client {
        /** Whether it has joined, and can send now. */
        boolean isReady();

        void submit(Operation operation);

        /** Reads a point-in-time snapshot of the whole store, if the system {@link Scenario#takesSnapshots}. */
        default void readSnapshot(SnapshotSink sink) {
            sink.failed("this system takes no snapshots");
        }

        /** Abandons its outstanding operations, waits until its writes are safe, leaves, and runs {@code then}. */
        void close(Runnable then);

        /** Dies at once, and returns true, unless the promises do not cover that at this moment. */
        boolean crash();
    }

    /** The choices that were drawn, for the report of a failure. */
    String describe();

    boolean takesSnapshots();

    Client connect(int window);

    /** Starts a random fault that ends by itself within {@code durationNanos}, and names it. Empty if none began. */
    Optional<String> injectFault(long durationNanos);

    /** Crashes and restarts every role at once. Call it when all clients have closed: nothing may then be lost. */
    void restartEverything();
}
