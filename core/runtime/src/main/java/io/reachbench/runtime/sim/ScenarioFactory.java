package io.reachbench.runtime.sim;

import io.reachbench.api.Dataset;
import io.reachbench.net.sim.Simulation;
import java.util.List;

/** Starts one binding, with the user's settings, in any number of simulations and on any threads. */
public interface ScenarioFactory {
    /** What a schedule needs the system to be. The user's settings override any of it. */
    enum Scale {
        /** Sizes and settings are drawn, two slots keep getting other keys, and faults are injected. */
        SHORT,
        /** The defaults, with every slot in use. Nothing crashes unless the schedule asks. */
        WIDE,
        /** The default sizes, with two slots in use and frequent snapshots. Nothing crashes unless the schedule asks. */
        DEEP
    }

    Scenario start(Simulation simulation, Dataset dataset, Scale scale);

    /** The branches of the user's or the binding's program that no simulation has reached, each with its place. */
    default List<String> unreached() {
        return List.of();
    }

    /** What it leaves unchecked that it would normally check, and why. */
    default List<String> warnings() {
        return List.of();
    }
}
