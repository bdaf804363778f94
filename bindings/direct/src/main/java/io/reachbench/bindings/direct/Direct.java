package io.reachbench.bindings.direct;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.bindings.hosting.BatchDeployment;
import io.reachbench.bindings.hosting.BatchSession;
import io.reachbench.bindings.hosting.CoreMap;
import io.reachbench.bindings.hosting.Front;
import io.reachbench.bindings.hosting.Host;
import io.reachbench.bindings.hosting.ServerRoles;
import io.reachbench.bindings.hosting.Storage;
import io.reachbench.bindings.hosting.StoringBinding;
import io.reachbench.client.udp.Routes;
import io.reachbench.net.Address;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.cluster.ClusterPlan;
import io.reachbench.net.cluster.Clusterable;
import io.reachbench.net.partition.Partitioned;
import io.reachbench.net.sim.Simulatable;
import io.reachbench.net.sim.Simulator;
import io.reachbench.server.Engines;
import io.reachbench.server.HolderList;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.BatchServer;
import io.reachbench.server.batch.Sessions;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The binding. */
public final class Direct implements StoringBinding, Partitioned, Simulatable, Clusterable {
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
        new Storage(settings, dataset).check();
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        BatchSession.check(settings);
        Storage storage = new Storage(settings, dataset);
        return Host.start(settings, host -> {
            SortedMap<Integer, Long> freePorts = new TreeMap<>();
            IntStream.range(0, storage.servers()).forEach(partition -> freePorts.put(partition, Address.LOOPBACK));
            ServerRoles servers =
                    new ServerRoles(storage, host, host.cores(storage.settings(), 0, storage.servers()), freePorts);
            return clients(
                    storage, host, servers.addresses(), servers.start(server(settings), Front.NONE.checkingClients()));
        });
    }

    @Override
    public ToIntFunction<Bytes> serverOfKey(Settings settings, Dataset dataset) {
        return new Storage(settings, dataset).serverOfKey();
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
        return DirectPlan.place(new Storage(settings, dataset), addresses);
    }

    static Deployment clients(Storage storage, Host host, List<Long> servers, List<Role> roles) {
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

    static CoreMap cores(Storage storage) {
        return CoreMap.of(storage.settings(), 0, storage.servers());
    }
}
