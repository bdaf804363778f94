package io.reachbench.runtime.sim;

import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** A system running in a simulation, with the faults under which it must keep its promises. */
public abstract class Scenario {
    /**
     * What a schedule needs to know to reach the system's edges.
     *
     * @param slots how many keys its cache holds, or 0
     * @param lanes how many operations its clients together can have outstanding
     * @param valueBytes the longest value that counts as small, which is a slot's width if it has slots
     * @param mustAnswer whether it must answer every operation while the network is fair and nothing crashes
     */
    public record Sizes(int slots, int lanes, int valueBytes, boolean mustAnswer) {}

    public final Sizes sizes;
    protected final Topology topology;
    protected final Simulation simulation;
    protected final RandomGenerator random;
    protected final VirtualRuntime system;

    /** The share of {@link #injectFault}'s calls that kill a role. */
    protected final double crashShare;

    protected Scenario(Topology topology, Simulation simulation, ScenarioFactory.Scale scale, Sizes sizes) {
        this.sizes = sizes;
        this.topology = topology;
        this.simulation = simulation;
        random = simulation.random();
        crashShare = scale == ScenarioFactory.Scale.SHORT ? simulation.pick(List.of(0.0, 0.05, 0.15, 0.4)) : 0;
        system = new VirtualRuntime(topology, simulation);
    }

    /** The choices that were drawn, for the report of a failure. */
    public abstract String describe();

    public abstract SimulatedClient connect(int window);

    /** Starts a random fault that ends by itself within {@code durationNanos}, and names it. Empty if none began. */
    public abstract Optional<String> injectFault(long durationNanos);

    /** As {@link #injectFault}, just after clients have died: kills the roles whose state those shared. */
    public Optional<String> killWithClients(long durationNanos) {
        return injectFault(durationNanos);
    }

    /** While this is on, a snapshot makes its cut and gets no further. */
    public void delaySnapshots(boolean delay) {}

    public final boolean takesSnapshots() {
        return topology.writesBack();
    }

    /** Kills the first role of a kind for a while, if the system has one, and names the fault. */
    public final Optional<String> crash(String kind, long durationNanos) {
        return system.roles(kind).stream().findFirst().flatMap(role -> role.killFor(durationNanos));
    }

    /** Crashes and restarts every role at once. */
    public final void restartEverything() {
        system.roles().forEach(SimulatedRole::kill);
        system.roles().forEach(SimulatedRole::start);
    }
}
