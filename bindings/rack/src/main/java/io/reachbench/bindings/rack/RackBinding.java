package io.reachbench.bindings.rack;

import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Clients, a switch that runs the P4 program of the binding's name, a controller and servers. */
public abstract class RackBinding implements TopologyBinding, StoringBinding {
    private final String name;
    private final String summary;
    private final boolean caches;

    RackBinding(String name, String summary, boolean caches) {
        this.name = name;
        this.summary = summary;
        this.caches = caches;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String summary() {
        return summary;
    }

    @Override
    public final List<Setting<?>> settings() {
        return Stream.of(
                        ServerSettings.ALL,
                        Engines.settings(),
                        SwitchSettings.ALL,
                        caches ? SwitchSettings.CACHE : List.<Setting<?>>of(),
                        ControllerSettings.ALL,
                        ClientSettings.ALL,
                        ClientSettings.RACK,
                        UdpOptions.SETTINGS,
                        CoreMap.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public final Settings frozen(Settings settings) {
        return caches ? settings.with(SwitchSettings.ADMISSION.name(), "false") : settings;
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
    public final List<Setting<?>> clientSettings() {
        return Stream.of(ClientSettings.ALL, ClientSettings.RACK, UdpOptions.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public final Topology topology(Settings settings, Dataset dataset) {
        return RackTopology.of(rack(settings, dataset));
    }

    final Rack rack(Settings settings, Dataset dataset) {
        return new Rack(name, caches, settings, dataset);
    }
}
