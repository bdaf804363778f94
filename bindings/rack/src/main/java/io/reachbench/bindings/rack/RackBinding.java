package io.reachbench.bindings.rack;

import io.reachbench.api.Dataset;
import io.reachbench.api.Design;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.runtime.ServerBinding;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Clients, a switch that runs a design's P4 program, a controller and servers. */
final class RackBinding extends ServerBinding {
    final RackDesign design;
    final CachePolicies policies;
    final Setting<Integer> cacheSize;
    final boolean caches;

    private RackBinding(
            RackDesign design, CachePolicies policies, Setting<Integer> cacheSize, List<Setting<?>> ofDesign) {
        super(
                design.name(),
                design.calls().beforeRun(design.plugin()::summary),
                List.of(ServerSettings.ALL, Engines.settings(), SwitchSettings.ALL, ofDesign, ControllerSettings.ALL),
                List.of(ClientSettings.ALL, ClientSettings.RACK));
        this.design = design;
        this.policies = policies;
        this.cacheSize = cacheSize;
        caches = design.values() != Design.Values.NONE;
    }

    static RackBinding of(RackDesign design, CachePolicies policies) {
        Setting<Integer> cacheSize = SwitchSettings.cacheSize(design.calls().beforeRun(design.plugin()::slots));
        List<Setting<?>> ofDesign = new ArrayList<>();
        if (design.values() != Design.Values.NONE) {
            ofDesign.add(cacheSize);
            ofDesign.addAll(SwitchSettings.CACHE);
            ofDesign.addAll(policies.settings());
        }
        ofDesign.addAll(
                design.calls().beforeRun(() -> List.copyOf(design.plugin().settings())));
        return new RackBinding(design, policies, cacheSize, ofDesign);
    }

    @Override
    public Settings unpaced(Settings settings) {
        return settings.with(SwitchSettings.RECIRCULATION.name(), SwitchSettings.UNLIMITED);
    }

    @Override
    public Settings frozen(Settings settings) {
        return caches ? settings.with(SwitchSettings.ADMISSION.name(), "false") : settings;
    }

    @Override
    public Settings settled(Settings settings) {
        Settings filled =
                caches && settings.get(SwitchSettings.ADMISSION) ? settings.without(SwitchSettings.PRELOAD) : settings;
        return frozen(filled).with(ControllerSettings.SNAPSHOT_PERIOD.name(), "0");
    }

    @Override
    public Settings forUnknownKeys(Settings settings) {
        return Settings.empty().with(SwitchSettings.PRELOAD.name(), "false").with(settings);
    }

    @Override
    public Optional<ScenarioFactory> scenarios(Settings settings, Dataset dataset) {
        topology(settings, dataset).roles().forEach(role -> role.requireSupported(RuntimeKind.VIRTUAL_TIME));
        ProgramCheck.requirePlugins(rack(settings, dataset));
        return Optional.of(new RackScenarios(this, settings, dataset));
    }

    @Override
    public Topology topology(Settings settings, Dataset dataset) {
        return RackTopology.of(rack(settings, dataset));
    }

    Rack rack(Settings settings, Dataset dataset) {
        return new Rack(this, settings, dataset);
    }
}
