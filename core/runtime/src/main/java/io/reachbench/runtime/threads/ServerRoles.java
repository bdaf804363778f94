package io.reachbench.runtime.threads;

import io.reachbench.api.Engine;
import io.reachbench.api.Role;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.runtime.cluster.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The servers of one process, each with a socket, an engine and a directory of its own. */
public final class ServerRoles {
    /** Makes one server's logic. */
    public interface Kind {
        Node serve(TokenRange share, Engine engine, Environment environment);
    }

    private record Bound(int partition, Engine engine, int cpu, LoopThread loop, Endpoint endpoint) {}

    private final Host host;
    private final PartitionLayout layout;
    private final List<Bound> servers = new ArrayList<>();

    /** Opens each partition's data, and only then binds its address. */
    public ServerRoles(ServerStorage storage, Host host, CoreMap cores, SortedMap<Integer, Long> addresses) {
        this.host = host;
        ServerStorage.Opened opened = storage.open(host, List.copyOf(addresses.keySet()), cores.background());
        layout = opened.layout();
        // A partition has the same CPU whichever process hosts it.
        Map<Integer, LoopThread> loops = new TreeMap<>();
        opened.engines().forEach((partition, engine) -> {
            int place = partition % cores.servers().size();
            int cpu = cores.servers().get(place);
            LoopThread loop = loops.computeIfAbsent(place, i -> host.startLoop("server-loop-" + i, cpu));
            long address = Objects.requireNonNull(addresses.get(partition));
            servers.add(new Bound(partition, engine, cpu, loop, loop.call(on -> on.bind(address))));
        });
    }

    /** The addresses of these sites, by partition. */
    public static SortedMap<Integer, Long> addressesOf(List<Site> sites) {
        SortedMap<Integer, Long> addresses = new TreeMap<>();
        sites.forEach(site -> addresses.put(site.index(), site.address()));
        return addresses;
    }

    public List<Long> addresses() {
        return servers.stream().map(server -> server.endpoint().address()).toList();
    }

    public List<Role> start(Kind kind, NodeDecorator front) {
        List<Role> roles = new ArrayList<>();
        for (Bound bound : servers) {
            Endpoint endpoint = bound.endpoint();
            Node server = kind.serve(layout.share(bound.partition()), bound.engine(), Host.environment(endpoint));
            Role role = new CountedRole(
                    Role.SERVER,
                    bound.partition(),
                    List.of(endpoint.counters()::read, bound.engine()::counters, host.pinnedCpu(bound.cpu())));
            host.onClose(() -> bound.loop().run(() -> {
                endpoint.close();
                server.close();
            }));
            bound.loop().run(() -> endpoint.serve(front.before(server, role, () -> "", endpoint)));
            roles.add(role);
        }
        return roles;
    }
}
