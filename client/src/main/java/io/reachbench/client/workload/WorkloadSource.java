package io.reachbench.client.workload;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Operation;
import io.reachbench.net.Clock;
import java.util.function.Consumer;

/** Where a run's operations come from: the core workload, or a trace. */
public interface WorkloadSource extends Dataset {
    Workload loadPhase();

    Workload runPhase(Clock clock, long seed);

    /** Throws {@link io.reachbench.api.BadInputException} if the settings describe a load and nothing more. */
    default void checkRunPhase() {}

    /** Takes one request. {@code recordBytes} is the size of the record that it reads or writes, and 0 if there is none. */
    interface RequestVisitor {
        void visit(Operation.Kind kind, Bytes key, long recordBytes);
    }

    /** Goes through the run phase's requests on this thread, with no store: {@code operationcount} operations, or a whole trace. */
    void forEachRequest(long seed, RequestVisitor visitor);

    /** Whether the run phase may read, and so needs the load phase. */
    boolean reads();

    /** Whether the run phase may delete. */
    boolean deletes();

    /** Reports settings that are valid but may not do what the user thinks. */
    void warn(Consumer<String> warnings);

    /** The run phase in a few words. */
    String summary();
}
