package io.reachbench.bindings.replicated;

import io.reachbench.api.EngineProvider;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.OpenStorage;
import io.reachbench.runtime.threads.RoleThreads;
import io.reachbench.runtime.threads.ThreadedRole;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.Replication;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.Engines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The replicas. Ratis has threads of its own, so they cannot be simulated. */
record ReplicaRole(ReplicaTopology system) implements ThreadedRole {
    /** A replica may have a long log to replay. */
    private static final Duration READY_LIMIT = Duration.ofMinutes(5);

    private static final Duration BALANCE_LIMIT = Duration.ofSeconds(15);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    @Override
    public RoleKind kind() {
        return RoleKind.servers(system.design().replicas());
    }

    @Override
    public RoleThreads prepare(Host host, Consumer<String> log, Consumer<String> warnings) {
        return new Threads(host, log, warnings);
    }

    /** In a cluster, Raft's TCP port has the number of the UDP port. A local run takes a free one, under this name. */
    private static String raftPort(int index) {
        return "raft." + index;
    }

    private final class Threads implements RoleThreads {
        private final Host host;
        private final Consumer<String> log;
        private final Consumer<String> warnings;
        private final List<Replica> replicas = new ArrayList<>();

        Threads(Host host, Consumer<String> log, Consumer<String> warnings) {
            this.host = host;
            this.log = log;
            this.warnings = warnings;
        }

        @Override
        public void open(List<Integer> indexes) {
            EngineProvider.Factory engines = OpenStorage.configure(
                    system.storage(), host, host.cores(system).background());
            Map<String, String> mustMatch = new TreeMap<>(ReplicaTopology.storedLayout(system.design()));
            mustMatch.put(
                    ServerSettings.ENGINE.name(),
                    Engines.named(system.settings()).name());
            DataDirectory data =
                    DataDirectory.open(system.settings().get(ServerSettings.DATADIR), indexes, mustMatch, Map::of);
            host.onClose(data::close);
            indexes.forEach(
                    index -> replicas.add(new Replica(system, host, index, data.enginePath(index), engines, log)));
        }

        @Override
        public Map<String, Long> bindFreePorts() {
            Map<String, Long> ports = new HashMap<>();
            for (Replica replica : replicas) {
                ports.put(
                        raftPort(replica.index()),
                        replica.ratis(host.freePort()).address());
                ports.put(
                        kind().portsOf(replica.index()).get(0),
                        replica.socket(host.freePort()).address());
            }
            return ports;
        }

        @Override
        public List<Role> start(AddressBook addresses, NodeDecorator decorator) {
            return replicas.stream()
                    .map(replica -> replica.start(
                            addresses.server(replica.index()),
                            peersOf(replica.index(), addresses),
                            decorator,
                            warnings))
                    .toList();
        }

        private List<PeerAddress> peersOf(int from, AddressBook addresses) {
            return kind().indexes().stream()
                    .map(to -> {
                        long udp = addresses.getOrDefault(Replication.link(from, to), addresses.server(to));
                        return new PeerAddress(udp, addresses.getOrDefault(raftPort(to), udp));
                    })
                    .toList();
        }

        @Override
        public void awaitReady(AddressBook addresses, Runnable replay) {
            if (!await(
                    () -> replicas.stream()
                            .allMatch(replica -> replica.notReadyReason().isEmpty()),
                    READY_LIMIT)) {
                throw new RunFailedException(
                        "the replicas elected no leader within " + READY_LIMIT.toMinutes() + " minutes");
            }
            if (!await(() -> new LeaderQuery(system.design()).areBalanced(addresses), BALANCE_LIMIT)) {
                warnings.accept("The leaders were not yet spread evenly over the replicas when the run began.");
            }
        }

        private boolean await(BooleanSupplier condition, Duration limit) {
            long deadline = Clock.SYSTEM.nanos() + limit.toNanos();
            while (!condition.getAsBoolean()) {
                host.supervise();
                if (Clock.SYSTEM.nanos() > deadline) {
                    return false;
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
            return true;
        }
    }
}
