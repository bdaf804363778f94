package io.reachbench.bindings.basic;

import io.reachbench.api.Binding;
import io.reachbench.api.BlockingSession;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import java.util.function.Consumer;

/** Answers at once, so that a run against it measures the workload and the driver alone. */
public final class NullBinding implements Binding {
    @Override
    public String name() {
        return "null";
    }

    @Override
    public String summary() {
        return "Answers OK to everything and stores nothing, to show what the driver itself costs.";
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return (thread, window) -> new BlockingSession() {
            @Override
            protected Status execute(Operation operation) {
                return Status.OK;
            }
        };
    }
}
