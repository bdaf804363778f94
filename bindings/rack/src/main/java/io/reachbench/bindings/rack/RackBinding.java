package io.reachbench.bindings.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.net.Caching;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.protocol.partition.Partitioned;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Clusterable;
import io.reachbench.runtime.sim.Simulatable;
import io.reachbench.runtime.sim.Simulator;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.ServerStorage;
import io.reachbench.runtime.threads.StoringBinding;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Clients, a switch that runs the P4 program of the binding's name, a controller and servers. */
public abstract class RackBinding implements StoringBinding, Partitioned, Simulatable, Clusterable, Caching {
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
    public final Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        Rack rack = rack(settings, dataset);
        rack.warnIfNothingIsCached(warnings);
        return LocalRack.start(rack, warnings);
    }

    @Override
    public final Optional<Uncacheable> whyUncacheable(Settings settings, Dataset dataset) {
        return rack(settings, dataset).obstacleToCaching();
    }

    @Override
    public final void check(Settings settings, Dataset dataset) {
        rack(settings, dataset).check();
    }

    @Override
    public final ToIntFunction<Bytes> serverOfKey(Settings settings, Dataset dataset) {
        return new ServerStorage(settings, dataset).serverOfKey();
    }

    @Override
    public final Settings frozen(Settings settings) {
        return caches ? settings.with(SwitchSettings.ADMISSION.name(), "false") : settings;
    }

    @Override
    public final Simulator simulate(Settings settings, Dataset dataset) {
        rack(settings, dataset).requireSoftwareSwitch("a simulation");
        return new RackSimulator(this, settings, dataset);
    }

    @Override
    public final List<Setting<?>> clientSettings() {
        return Stream.of(ClientSettings.ALL, ClientSettings.RACK, UdpOptions.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public final ClusterPlan plan(Settings settings, Dataset dataset, Addresses addresses) {
        Rack rack = rack(settings, dataset);
        rack.requireSoftwareSwitch("a cluster");
        return RackPlan.place(rack, addresses);
    }

    final Rack rack(Settings settings, Dataset dataset) {
        return new Rack(name, caches, settings, dataset);
    }
}
