package io.reachbench.runtime.sim;

import io.reachbench.api.Operation;
import io.reachbench.protocol.SnapshotSink;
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

        /** Dies at once. */
        void crash();
    }

    /**
     * What a schedule needs to know to reach the system's edges.
     *
     * @param slots how many keys its cache holds, or 0
     * @param lanes how many operations its clients together can have outstanding
     * @param valueBytes the longest value that counts as small, which is a slot's width if it has slots
     * @param patient whether it must answer every operation while the network is fair and nothing crashes
     */
    record Sizes(int slots, int lanes, int valueBytes, boolean patient) {}

    /** The roles that a schedule can kill by name. */
    enum Victim {
        SWITCH,
        CONTROLLER
    }

    /** The choices that were drawn, for the report of a failure. */
    String describe();

    Sizes sizes();

    boolean takesSnapshots();

    /** While this is on, a snapshot makes its cut and gets no further. */
    default void delaySnapshots(boolean delay) {}

    /** Kills a role for a while, if the system has it, and names the fault. */
    default Optional<String> crash(Victim victim, long durationNanos) {
        return Optional.empty();
    }

    Client connect(int window);

    /** Starts a random fault that ends by itself within {@code durationNanos}, and names it. Empty if none began. */
    Optional<String> injectFault(long durationNanos);

    /** As {@link #injectFault}, just after clients have died: kills the roles whose state those shared. */
    default Optional<String> killWithClients(long durationNanos) {
        return injectFault(durationNanos);
    }

    /** Crashes and restarts every role at once. */
    void restartEverything();
}
