package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.BlockingSession;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** A binding named {@code store} that behaves as a test tells it to. */
public record FakeStore(Deployment deployment) implements Binding {
    public static FakeStore answering(Function<Operation, Status> store) {
        return new FakeStore((thread, window) -> new BlockingSession() {
            @Override
            protected Status execute(Operation operation) {
                return store.apply(operation);
            }
        });
    }

    /** For a store that is slow: blocks for that long. */
    static Status okAfter(Duration delay) {
        return new CompletableFuture<Status>()
                .completeOnTimeout(Status.OK, delay.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    @Override
    public String name() {
        return "store";
    }

    @Override
    public String summary() {
        return "A test's store.";
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return deployment;
    }
}
