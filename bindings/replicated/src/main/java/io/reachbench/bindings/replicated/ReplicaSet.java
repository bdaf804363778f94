package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.Routes;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.runtime.threads.BatchDeployment;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.Engines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What the replicas of one system and their clients must agree on, and how each is started. */
record ReplicaSet(ReplicationDesign design, Settings settings, Dataset dataset) {
    /** A replica may have a long log to replay. */
    private static final Duration READY_LIMIT = Duration.ofMinutes(5);

    private static final Duration BALANCE_LIMIT = Duration.ofSeconds(15);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** What a data directory must have been written with. No binding without a Raft log gives these values. */
    static Map<String, String> storedLayout(ReplicationDesign design) {
        return Map.of(
                ServerSettings.SERVERS.name(),
                Integer.toString(design.replicas()),
                Partitioning.SCHEME.name(),
                "raft-groups-" + design.groups());
    }

    /** Each group has an engine on each replica. The Raft log makes a write durable, so they keep no log of their own. */
    ServerStorage engineStorage() {
        Settings ofEngines = settings.with(ServerSettings.SERVERS.name(), "" + design.replicas() * design.groups())
                .with(ServerSettings.WAL.name(), "off")
                .without(ServerSettings.WAL_DIR);
        return new ServerStorage(ofEngines, dataset);
    }

    CoreMap cores(Host host) {
        return host.cores(settings, 0, design.replicas());
    }

    /** Opens the data of some replicas and binds their addresses. */
    List<Replica> open(Host host, SortedMap<Integer, Long> addresses, Consumer<String> log) {
        EngineProvider.Factory engines =
                engineStorage().configure(host, cores(host).background());
        Map<String, String> mustMatch = new TreeMap<>(storedLayout(design));
        mustMatch.put(ServerSettings.ENGINE.name(), Engines.named(settings).name());
        DataDirectory data = DataDirectory.open(
                settings.get(ServerSettings.DATADIR), List.copyOf(addresses.keySet()), mustMatch, Map::of);
        host.onClose(data::close);
        List<Replica> replicas = new ArrayList<>();
        addresses.forEach((index, address) ->
                replicas.add(new Replica(this, host, index, address, data.enginePath(index), engines, log)));
        return replicas;
    }

    Deployment startLocally(Host host, Consumer<String> warnings) {
        SortedMap<Integer, Long> freePorts = new TreeMap<>();
        IntStream.range(0, design.replicas()).forEach(index -> freePorts.put(index, Address.LOOPBACK));
        List<Replica> replicas = open(host, freePorts, line -> {});
        List<PeerAddress> peers = replicas.stream().map(Replica::asPeer).toList();
        List<Role> roles = replicas.stream()
                .map(replica -> replica.start(peers, NodeDecorator.NONE, warnings))
                .toList();
        List<Long> addresses = peers.stream().map(PeerAddress::udp).toList();
        LeaderQuery leaders = new LeaderQuery(design, addresses);
        if (!await(
                host,
                () -> replicas.stream().allMatch(replica -> replica.obstacle().isEmpty()),
                READY_LIMIT)) {
            throw new RunFailedException(
                    "the replicas elected no leader within " + READY_LIMIT.toMinutes() + " minutes");
        }
        if (!await(host, leaders::areBalanced, BALANCE_LIMIT)) {
            warnings.accept("The leaders were not yet spread evenly over the replicas when the run began.");
        }
        return clients(host, addresses, roles);
    }

    Deployment clients(Host host, List<Long> addresses, List<Role> roles) {
        Routes routes = new Routes.Replicated(
                addresses, design.groups(), design.confirmedByClient(), settings.get(ReplicaSettings.FAILOVER));
        LeaderQuery leaders = new LeaderQuery(design, addresses);
        return new BatchDeployment(
                new ServerStorage(settings, dataset),
                host,
                cores(host),
                routes,
                roles,
                () -> Map.of("leaders", leaders.describe()));
    }

    private static boolean await(Host host, BooleanSupplier condition, Duration limit) {
        long deadline = Clock.SYSTEM.nanos() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            host.supervise();
            if (Clock.SYSTEM.nanos() > deadline) {
                return false;
            }
            LockSupport.parkNanos(LOOK_NANOS);
        }
        return true;
    }
}
