package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.WaitLimit;
import io.reachbench.process.DaemonThreads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A binding from {@code -cp}, which cannot hold up the command for ever as it starts or stops. */
record TimeLimitedBinding(Binding binding, Interruption interruption) implements Binding {
    @Override
    public String name() {
        return binding.name();
    }

    @Override
    public String summary() {
        return binding.summary();
    }

    @Override
    public List<Setting<?>> settings() {
        return binding.settings();
    }

    @Override
    public void check(Settings settings, Dataset dataset) {
        binding.check(settings, dataset);
    }

    @Override
    public void erase(Settings settings) {
        binding.erase(settings);
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        WaitLimit limit = new WaitLimit(settings.get(DriverSettings.GIVE_UP), interruption::overdue);
        Deployment deployment = within(limit, () -> binding.deploy(settings, dataset, warnings));
        return new Deployment() {
            @Override
            public Session connect(int thread, int window) {
                return deployment.connect(thread, window);
            }

            @Override
            public void beginPhase(boolean load) {
                deployment.beginPhase(load);
            }

            @Override
            public int preferredWindow() {
                return deployment.preferredWindow();
            }

            @Override
            public List<Role> roles() {
                return deployment.roles();
            }

            @Override
            public Map<String, String> facts() {
                return deployment.facts();
            }

            @Override
            public void close() {
                var unused = within(limit, () -> {
                    deployment.close();
                    return deployment;
                });
            }
        };
    }

    private Deployment within(WaitLimit limit, Supplier<Deployment> call) {
        CompletableFuture<Deployment> result =
                CompletableFuture.supplyAsync(call, task -> DaemonThreads.start(name(), task));
        limit.await(List.of(result));
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof BadInputException badInput) {
                throw badInput;
            }
            Throwable cause = e.getCause();
            throw new RunFailedException(
                    name() + ": " + (cause instanceof RunFailedException ? cause.getMessage() : cause), e);
        }
    }
}
