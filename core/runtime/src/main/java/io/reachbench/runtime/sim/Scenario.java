package io.reachbench.runtime.sim;

import java.util.Optional;

/** A system running in a simulation, with the faults under which it must keep its promises. */
public interface Scenario {

    /**
     * What a schedule needs to know to reach the system's edges.
     *
     * @param slots how many keys its cache holds, or 0
     * @param lanes how many operations its clients together can have outstanding
     * @param valueBytes the longest value that counts as small, which is a slot's width if it has slots
     * @param mustAnswer whether it must answer every operation while the network is fair and nothing crashes
     */
    record Sizes(int slots, int lanes, int valueBytes, boolean mustAnswer) {}

    VirtualRuntime system();

    /** The choices that were drawn, for the report of a failure. */
    String describe();

    Sizes sizes();

    boolean takesSnapshots();

    /** While this is on, a snapshot makes its cut and gets no further. */
    default void delaySnapshots(boolean delay) {}

    /** Kills the first role of a kind for a while, if the system has one, and names the fault. */
    default Optional<String> crash(String kind, long durationNanos) {
        return system().roles(kind).stream().findFirst().flatMap(role -> role.killFor(durationNanos));
    }

    SimulatedClient connect(int window);

    /** Starts a random fault that ends by itself within {@code durationNanos}, and names it. Empty if none began. */
    Optional<String> injectFault(long durationNanos);

    /** As {@link #injectFault}, just after clients have died: kills the roles whose state those shared. */
    default Optional<String> killWithClients(long durationNanos) {
        return injectFault(durationNanos);
    }

    /** Crashes and restarts every role at once. */
    default void restartEverything() {
        system().roles().forEach(SimulatedRole::kill);
        system().roles().forEach(SimulatedRole::start);
    }
}
