package io.reachbench.bindings.rack;

import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.runtime.ServerBinding;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Optional;

/** Clients, a switch that runs the P4 program of the binding's name, a controller and servers. */
public abstract class RackBinding extends ServerBinding {
    private final boolean caches;

    RackBinding(String name, String summary, List<Setting<?>> ofCache) {
        super(
                name,
                summary,
                List.of(ServerSettings.ALL, Engines.settings(), SwitchSettings.ALL, ofCache, ControllerSettings.ALL),
                List.of(ClientSettings.ALL, ClientSettings.RACK));
        caches = !ofCache.isEmpty();
    }

    @Override
    public final Settings frozen(Settings settings) {
        return caches ? settings.with(SwitchSettings.ADMISSION.name(), "false") : settings;
    }

    @Override
    public final Settings settled(Settings settings) {
        Settings filled =
                caches && settings.get(SwitchSettings.ADMISSION) ? settings.without(SwitchSettings.PRELOAD) : settings;
        return frozen(filled).with(ControllerSettings.SNAPSHOT_PERIOD.name(), "0");
    }

    @Override
    public final Settings forUnknownKeys(Settings settings) {
        return Settings.empty().with(SwitchSettings.PRELOAD.name(), "false").with(settings);
    }

    @Override
    public final Optional<ScenarioFactory> scenarios(Settings settings, Dataset dataset) {
        topology(settings, dataset).roles().forEach(role -> role.requireSupported(RuntimeKind.VIRTUAL_TIME));
        return Optional.of(new RackScenarios(this, settings, dataset));
    }

    @Override
    public final Topology topology(Settings settings, Dataset dataset) {
        return RackTopology.of(rack(settings, dataset));
    }

    final Rack rack(Settings settings, Dataset dataset) {
        return new Rack(name(), caches, settings, dataset);
    }
}
