package io.reachbench.bindings.direct;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.Routes;
import io.reachbench.net.Address;
import io.reachbench.protocol.partition.Partitioned;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Clusterable;
import io.reachbench.runtime.sim.Simulatable;
import io.reachbench.runtime.sim.Simulator;
import io.reachbench.runtime.threads.BatchDeployment;
import io.reachbench.runtime.threads.BatchSession;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.ServerRoles;
import io.reachbench.runtime.threads.ServerStorage;
import io.reachbench.runtime.threads.StoringBinding;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.BatchServer;
import io.reachbench.server.batch.Sessions;
import io.reachbench.server.engine.Engines;
import io.reachbench.server.rack.HolderList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The binding. */
public final class DirectBinding implements StoringBinding, Partitioned, Simulatable, Clusterable {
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
        return BatchSession.SETTINGS;
    }

    @Override
    public void check(Settings settings, Dataset dataset) {
        BatchSession.check(settings);
        new ServerStorage(settings, dataset).check();
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        BatchSession.check(settings);
        ServerStorage storage = new ServerStorage(settings, dataset);
        return Host.start(settings, host -> {
            SortedMap<Integer, Long> freePorts = new TreeMap<>();
            IntStream.range(0, storage.servers()).forEach(partition -> freePorts.put(partition, Address.LOOPBACK));
            ServerRoles servers =
                    new ServerRoles(storage, host, host.cores(storage.settings(), 0, storage.servers()), freePorts);
            return clients(
                    storage,
                    host,
                    servers.addresses(),
                    servers.start(server(settings), NodeDecorator.NONE.checkingClients()));
        });
    }

    @Override
    public ToIntFunction<Bytes> serverOfKey(Settings settings, Dataset dataset) {
        return new ServerStorage(settings, dataset).serverOfKey();
    }

    @Override
    public Settings frozen(Settings settings) {
        return settings;
    }

    @Override
    public Simulator simulate(Settings settings, Dataset dataset) {
        return (simulation, keys, scale) -> new DirectScenario(settings, keys, simulation, scale);
    }

    @Override
    public ClusterPlan plan(Settings settings, Dataset dataset, Addresses addresses) {
        return DirectPlan.place(new ServerStorage(settings, dataset), addresses);
    }

    static Deployment clients(ServerStorage storage, Host host, List<Long> servers, List<Role> roles) {
        return new BatchDeployment(
                storage,
                host,
                host.cores(storage.settings(), 0, storage.servers()),
                new Routes.Fixed(servers),
                roles,
                Map::of);
    }

    static ServerRoles.Kind server(Settings settings) {
        return (share, engine, environment) -> {
            new HolderList(engine).requireEmpty();
            return new BatchServer(settings, share, engine, Sessions.SEATS, environment);
        };
    }

    static CoreMap cores(ServerStorage storage) {
        return CoreMap.of(storage.settings(), 0, storage.servers());
    }
}
