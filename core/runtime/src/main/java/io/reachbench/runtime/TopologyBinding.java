package io.reachbench.runtime;

import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.threads.ThreadRuntime;
import io.reachbench.runtime.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A binding that declares its system, so that it can run on threads, as a cluster and in virtual time. */
public interface TopologyBinding extends Binding {
    /** It starts nothing and touches no data. */
    Topology topology(Settings settings, Dataset dataset);

    /** Those of the binding's properties in which a client may differ from the cluster file. */
    List<Setting<?>> clientSettings();

    /** What {@code verify} simulates, under the user's settings. Empty if a role cannot run in virtual time. */
    default Optional<ScenarioFactory> scenarios(Settings settings, Dataset dataset) {
        return Optional.empty();
    }

    /** Whether each key is on one server, as server rotation needs. */
    default boolean isPartitioned() {
        return true;
    }

    /**
     * The settings with everything switched off that adapts to the traffic. A cache that saw only two partitions'
     * requests would give them all its room.
     */
    default Settings frozen(Settings settings) {
        return settings;
    }

    /** As {@link #frozen}, in the state that adapting would reach, and without work that recurs by the clock. */
    default Settings settled(Settings settings) {
        return frozen(settings);
    }

    /** The settings without any limit on a rate before the servers, so that requests that are sent together stay together. */
    default Settings unpaced(Settings settings) {
        return settings;
    }

    /** The settings for a user who has described no records, and so gives a cache nothing to start with. */
    default Settings forUnknownKeys(Settings settings) {
        return settings;
    }

    @Override
    default void check(Settings settings, Dataset dataset) {
        topology(settings, dataset).check();
    }

    @Override
    default Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return ThreadRuntime.start(topology(settings, dataset), warnings);
    }

    /** Empty for a binding that only implements the public API, or has no roles. */
    static Optional<TopologyBinding> of(Binding binding) {
        return binding instanceof TopologyBinding declared ? Optional.of(declared) : Optional.empty();
    }
}
