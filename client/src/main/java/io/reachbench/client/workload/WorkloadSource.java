package io.reachbench.client.workload;

import io.reachbench.api.Dataset;
import io.reachbench.net.Clock;
import java.util.function.Consumer;

/** Where a run's operations come from: the core workload, or a trace. */
public interface WorkloadSource extends Dataset {
    Workload loadPhase();

    Workload runPhase(Clock clock, long seed);

    /** Throws {@link io.reachbench.api.BadInputException} if the settings describe a load and nothing more. */
    default void checkRunPhase() {}

    /** Whether the run phase may read, and so needs the load phase. */
    boolean reads();

    /** Whether the run phase may delete. */
    boolean deletes();

    /** Reports settings that are valid but may not do what the user thinks. */
    void warn(Consumer<String> warnings);

    /** The run phase in a few words. */
    String summary();
}
