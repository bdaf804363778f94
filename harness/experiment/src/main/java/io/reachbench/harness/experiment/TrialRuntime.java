package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.runtime.StoringBinding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where a trial's system runs: in this process, in a cluster that is started for the trial, or in one that is running
 * already. These methods are all that differs between them.
 */
public interface TrialRuntime {
    /**
     * Returns once the system is ready to serve. It throws as {@link Binding#deploy} does, and then leaves nothing running.
     */
    RunningSystem start(Binding binding, Settings settings, Dataset dataset, Consumer<String> warnings);

    /** Throws {@link BadInputException} for settings that {@link #start} would refuse. It starts nothing. */
    default void check(Binding binding, Settings settings, Dataset dataset) {}

    /** The properties that it reads, beside the binding's. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /** Properties that apply unless the user or the workload sets them. */
    default Settings defaults() {
        return Settings.empty();
    }

    /** The settings with the changes that it needs. Throws {@link BadInputException} if it cannot run them. */
    default Settings adapt(Settings given) {
        return given;
    }

    /** Whether the roles share this process, and so its heap, its open files and its compiled code. */
    boolean hasLocalRoles();

    /** Whether this process issues the operations, and not clients on other hosts. */
    default boolean hasLocalClients(Settings settings) {
        return true;
    }

    /** The settings with which {@link #hasLocalClients} holds. */
    default Settings withLocalClients(Settings settings) {
        return settings;
    }

    /** The warm-up of a comparison's runs, unless the user sets one. */
    Duration defaultWarmup();

    /** A guess, for estimating how long a sweep will take. */
    Duration timeToStartAndStop();

    /** The stopped system's files, if this process can copy them in place of loading the records again. */
    default Optional<StoringBinding> dataFiles(Binding binding) {
        return Optional.empty();
    }

    /** Removes what the binding stored, at the user's request. */
    default void erase(Binding binding, Settings settings) {
        binding.erase(settings);
    }

    /** Removes the data that other hosts keep for a {@link ScratchDirectory}. A failure is a warning. */
    default void discard(Binding binding, Settings settings, Path scratch) {}

    /** Keeps the logs of roles in other processes in this folder from now on. */
    default void keepLogsIn(Path folder) {}

    /** Starts profiling the roles in other processes. What it returns stops that, and saves the recordings. */
    default Runnable profileRoles(Path folder, Consumer<String> warnings) {
        return () -> {};
    }
}
