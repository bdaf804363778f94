package io.reachbench.runtime.sim;

import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.net.sim.Simulation;

/** A binding that can run in a {@link Simulation}. */
public interface Simulatable {
    /** Does once what all schedules share, such as compiling a program. {@code dataset} is like those that they use. */
    Simulator simulate(Settings settings, Dataset dataset);
}
