package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.WaitLimit;
import io.reachbench.process.DaemonThreads;
import io.reachbench.runtime.StoringBinding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Runs a binding's roles and clients on threads of this process.
 *
 * @param timeLimited picks the bindings from {@code -cp}, which must not hold up the command for ever as they start or stop
 * @param stopOverdue see {@link WaitLimit}
 */
public record InProcessRuntime(Predicate<Binding> timeLimited, BooleanSupplier stopOverdue) implements TrialRuntime {
    private record Started(Deployment deployment, Runnable stop) implements RunningSystem {
        @Override
        public void close() {
            stop.run();
        }
    }

    @Override
    public RunningSystem start(Binding binding, Settings settings, Dataset dataset, Consumer<String> warnings) {
        Deployment deployment = call(binding, settings, () -> binding.deploy(settings, dataset, warnings));
        return new Started(
                deployment,
                () -> call(binding, settings, () -> {
                    deployment.close();
                    return deployment;
                }));
    }

    @Override
    public void check(Binding binding, Settings settings, Dataset dataset) {
        binding.check(settings, dataset);
    }

    @Override
    public boolean hasLocalRoles() {
        return true;
    }

    @Override
    public Duration defaultWarmup() {
        return Duration.ofSeconds(2);
    }

    @Override
    public Duration timeToStartAndStop() {
        return Duration.ofMillis(1500);
    }

    @Override
    public Optional<StoringBinding> dataFiles(Binding binding) {
        return binding instanceof StoringBinding files ? Optional.of(files) : Optional.empty();
    }

    private Deployment call(Binding binding, Settings settings, Supplier<Deployment> call) {
        if (!timeLimited.test(binding)) {
            return call.get();
        }
        CompletableFuture<Deployment> result =
                CompletableFuture.supplyAsync(call, task -> DaemonThreads.start(binding.name(), task));
        new WaitLimit(settings.get(DriverSettings.GIVE_UP), stopOverdue).await(List.of(result));
        try {
            return result.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof BadInputException badInput) {
                throw badInput;
            }
            throw new RunFailedException(
                    binding.name() + ": " + (cause instanceof RunFailedException ? cause.getMessage() : cause), e);
        }
    }
}
