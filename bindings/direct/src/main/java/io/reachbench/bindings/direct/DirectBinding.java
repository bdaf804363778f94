package io.reachbench.bindings.direct;

import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.topology.BatchClientRole;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.Sessions;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code direct}: the servers with no switch before them. */
public final class DirectBinding implements TopologyBinding, StoringBinding {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public String summary() {
        return "Clients shard by key and send batches straight to the servers.";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.of(ServerSettings.ALL, Engines.settings(), clientSettings(), CoreMap.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> clientSettings() {
        return BatchClientRole.SETTINGS;
    }

    @Override
    public Optional<ScenarioFactory> scenarios(Settings settings, Dataset dataset) {
        return Optional.of((simulation, keys, scale) -> new DirectScenario(settings, keys, simulation, scale));
    }

    @Override
    public Topology topology(Settings settings, Dataset dataset) {
        return new DirectTopology(new ServerStorage(settings, dataset), Sessions.MAX_OPEN);
    }
}
