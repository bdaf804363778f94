package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.net.Cluster;
import io.reachbench.net.partition.Layout;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.udp.Cpus;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.server.Engines;
import io.reachbench.server.Server;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;

/** The servers of one process, each with a socket, an engine and a directory of its own. */
final class ServerRoles {
    private record Bound(int partition, LoopThread loop, Endpoint endpoint) {}

    private final Rack rack;
    private final Host host;
    private final CoreMap cores;
    private final List<Bound> servers = new ArrayList<>();

    /** Binds each partition's address, and touches no data yet. */
    ServerRoles(Rack rack, Host host, CoreMap cores, SortedMap<Integer, Long> addresses) {
        this.rack = rack;
        this.host = host;
        this.cores = cores;
        List<LoopThread> loops = new ArrayList<>();
        for (int i = 0; i < Math.min(cores.servers().size(), addresses.size()); i++) {
            loops.add(host.startLoop("server-loop-" + i, cores.servers().get(i)));
        }
        addresses.forEach((partition, address) -> {
            LoopThread loop = loops.get(servers.size() % loops.size());
            servers.add(new Bound(partition, loop, loop.call(on -> on.bind(address))));
        });
    }

    List<Long> addresses() {
        return servers.stream().map(server -> server.endpoint().address()).toList();
    }

    /** Opens the data and serves it. */
    List<Role> start(Cluster cluster) {
        Settings settings = rack.settings();
        EngineProvider provider = Engines.named(settings);
        EngineProvider.Factory factory = provider.configure(settings, rack.servers());
        host.onClose(factory::close);
        if (host.udp().pin() && !cores.background().isEmpty()) {
            Cpus.pinThreadsNamed(provider.name() + ":", cores.background());
        }
        Partitioning.Scheme scheme = settings.get(Partitioning.SCHEME);
        DataDirectory data = DataDirectory.open(
                settings.get(ServerSettings.DATADIR),
                servers.stream().map(Bound::partition).toList(),
                Map.of(
                        ServerSettings.SERVERS.name(), Integer.toString(rack.servers()),
                        Partitioning.SCHEME.name(), scheme.name().toLowerCase(Locale.ROOT),
                        ServerSettings.ENGINE.name(), provider.name()),
                () -> rack.newLayout().toStored());
        host.onClose(data::close);
        Layout layout = storedLayout(scheme, data);
        List<Role> roles = new ArrayList<>();
        for (Bound bound : servers) {
            Engine engine = factory.open(data.enginePath(bound.partition()));
            host.onClose(engine::close);
            Server server = new Server(
                    settings, cluster, layout.share(bound.partition()), engine, Host.environment(bound.endpoint()));
            Role role = new CountedRole(
                    Role.SERVER, bound.partition(), List.of(bound.endpoint().counters()::read, engine::counters));
            host.onClose(() -> bound.loop().run(() -> {
                bound.endpoint().close();
                server.close();
            }));
            bound.loop().run(() -> bound.endpoint().serve(server));
            roles.add(role);
        }
        return roles;
    }

    private Layout storedLayout(Partitioning.Scheme scheme, DataDirectory data) {
        try {
            return Layout.fromStored(scheme, rack.servers(), data.stored());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    rack.settings().describe(ServerSettings.DATADIR) + ": the stored range boundaries are damaged: "
                            + e.getMessage(),
                    e);
        }
    }
}
