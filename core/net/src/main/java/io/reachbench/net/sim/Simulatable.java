package io.reachbench.net.sim;

import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import java.util.function.Function;

/** A binding that can run in a {@link Simulation}. */
public interface Simulatable {
    /**
     * Does once what all schedules share, such as compiling a program. The result starts a small system in a simulation,
     * drawing from it whatever the settings leave open, and may be called from several threads.
     */
    Function<Simulation, Scenario> simulate(Settings settings, Dataset dataset);
}
