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
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The servers of one process, each with a socket, an engine and a directory of its own. */
final class ServerRoles {
    private record Bound(int partition, Engine engine, LoopThread loop, Endpoint endpoint) {}

    private final Rack rack;
    private final Host host;
    private final Layout layout;
    private final List<Bound> servers = new ArrayList<>();

    /** Opens each partition's data, and only then binds its address. */
    ServerRoles(Rack rack, Host host, CoreMap cores, SortedMap<Integer, Long> addresses) {
        this.rack = rack;
        this.host = host;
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
                List.copyOf(addresses.keySet()),
                Map.of(
                        ServerSettings.SERVERS.name(), Integer.toString(rack.servers()),
                        Partitioning.SCHEME.name(), scheme.name().toLowerCase(Locale.ROOT),
                        ServerSettings.ENGINE.name(), provider.name()),
                () -> rack.newLayout().toStored());
        host.onClose(data::close);
        layout = storedLayout(scheme, data);
        Map<Integer, Engine> engines = new TreeMap<>();
        for (int partition : addresses.keySet()) {
            Engine engine = factory.open(data.enginePath(partition));
            host.onClose(engine::close);
            engines.put(partition, engine);
        }
        // A partition has the same CPU whichever process hosts it.
        Map<Integer, LoopThread> loops = new TreeMap<>();
        engines.forEach((partition, engine) -> {
            LoopThread loop = loops.computeIfAbsent(
                    partition % cores.servers().size(),
                    i -> host.startLoop("server-loop-" + i, cores.servers().get(i)));
            long address = Objects.requireNonNull(addresses.get(partition));
            servers.add(new Bound(partition, engine, loop, loop.call(on -> on.bind(address))));
        });
    }

    List<Long> addresses() {
        return servers.stream().map(server -> server.endpoint().address()).toList();
    }

    List<Role> start(Cluster cluster, Front front) {
        List<Role> roles = new ArrayList<>();
        for (Bound bound : servers) {
            Endpoint endpoint = bound.endpoint();
            Server server = new Server(
                    rack.settings(),
                    cluster,
                    layout.share(bound.partition()),
                    bound.engine(),
                    Host.environment(endpoint));
            Role role = new CountedRole(
                    Role.SERVER, bound.partition(), List.of(endpoint.counters()::read, bound.engine()::counters));
            host.onClose(() -> bound.loop().run(() -> {
                endpoint.close();
                server.close();
            }));
            bound.loop().run(() -> endpoint.serve(front.before(server, role, () -> "", endpoint)));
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
