package io.reachbench.bindings.direct;

import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.BatchClient;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.runtime.ServerBinding;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.Sessions;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Optional;

/** {@code direct}: the servers with no switch before them. */
public final class DirectBinding extends ServerBinding {
    public DirectBinding() {
        super(
                "direct",
                "Clients shard by key and send batches straight to the servers.",
                List.of(ServerSettings.ALL, Engines.settings()),
                List.of(List.of(BatchClient.BATCH), ClientSettings.ALL));
    }

    @Override
    public Optional<ScenarioFactory> scenarios(Settings settings, Dataset dataset) {
        return Optional.of((simulation, keys, scale) -> DirectScenario.draw(settings, keys, simulation, scale));
    }

    @Override
    public Topology topology(Settings settings, Dataset dataset) {
        return new DirectTopology(new ServerStorage(settings, dataset), Sessions.MAX_OPEN);
    }
}
