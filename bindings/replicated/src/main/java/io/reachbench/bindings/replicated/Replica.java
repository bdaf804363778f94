package io.reachbench.bindings.replicated;

import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.net.Node;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One replica's parts: an engine and a state machine for each group, a Ratis server, and the socket for clients. */
final class Replica {
    private static final long BALANCE_MILLIS = 100;

    private final ReplicaSet system;
    private final Host host;
    private final int index;
    private final long address;
    private final List<Supplier<Map<String, Long>>> counted = new ArrayList<>();
    private final List<GroupMachine> machines = new ArrayList<>();
    private final RatisServer consensus;
    private final LoopThread loop;
    private @Nullable Endpoint endpoint;
    private volatile List<RaftGroupReplica> groups = List.of();

    /** Port 0 takes free ports at once. Any other is bound for clients only when the replica can serve them. */
    Replica(
            ReplicaSet system,
            Host host,
            int index,
            long address,
            Path directory,
            EngineProvider.Factory engines,
            Consumer<String> log) {
        this.system = system;
        this.host = host;
        this.index = index;
        this.address = address;
        ReplicationDesign design = system.design();
        List<GroupState> states = new ArrayList<>();
        for (int group = 0; group < design.groups(); group++) {
            Engine engine = engines.open(directory.resolve("group-" + group));
            host.onClose(engine::close);
            Counters counters = new Counters();
            states.add(
                    new GroupState(engine, PartitionLayout.hash(design.groups()).share(group), counters));
            counted.addAll(List.of(counters::read, engine::counters));
        }
        SnapshotScheduler snapshots = new SnapshotScheduler(directory, "snapshots-" + index);
        host.onClose(snapshots::close);
        for (GroupState state : states) {
            String name = "server " + index + ", group " + machines.size();
            GroupMachine machine = new GroupMachine(
                    state,
                    snapshots,
                    system.settings().get(ReplicaSettings.LOG_SIZE),
                    system.settings().get(ReplicaSettings.SYNC),
                    event -> log.accept(name + ": " + event),
                    cause -> host.fail(
                            new RunFailedException(name + " has stopped: " + RatisServer.reason(cause), cause)));
            machines.add(machine);
            counted.add(machine::counters);
        }
        consensus = new RatisServer(
                system.settings(), host.udp().token(), index, address, directory.resolve("raft"), machines);
        host.onClose(consensus::close);
        List<Integer> cpus = system.cores(host).servers();
        loop = host.startLoop("server-loop-" + index, cpus.get(index % cpus.size()));
    }

    int index() {
        return index;
    }

    PeerAddress asPeer() {
        return new PeerAddress(socket().address(), consensus.address());
    }

    /** Why it cannot serve, or empty. May be called from any thread. */
    String obstacle() {
        return groups.stream()
                .filter(group -> !group.isServed())
                .findFirst()
                .map(group -> "group " + group.number() + " has no leader. It needs a majority of the replicas")
                .orElse("");
    }

    /** @param peers every replica, as this one reaches it */
    Role start(List<PeerAddress> peers, NodeDecorator front, Consumer<String> warnings) {
        ReplicationDesign design = system.design();
        groups = consensus.join(peers, warnings);
        Endpoint socket = socket();
        counted.add(socket.counters()::read);
        Role role = new CountedRole(Role.SERVER, index, List.copyOf(counted));
        List<Long> others = peers.stream()
                .filter(peer -> !peer.equals(peers.get(index)))
                .map(PeerAddress::udp)
                .toList();
        Node server = new ReplicaServer(design, groups, others, Host.environment(socket));
        loop.run(() -> socket.serve(front.checkingClients().before(server, role, this::obstacle, socket)));
        if (design.groups() > 1) {
            ScheduledExecutorService timer =
                    Executors.newSingleThreadScheduledExecutor(RatisServer.daemons("balancer-" + index));
            host.onClose(timer::shutdownNow);
            var unused = timer.scheduleWithFixedDelay(
                    new LeaderBalancer(design, groups, system.settings().get(ReplicaSettings.ELECTION)),
                    BALANCE_MILLIS,
                    BALANCE_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
        return role;
    }

    private Endpoint socket() {
        if (endpoint == null) {
            endpoint = loop.call(on -> on.bind(address));
        }
        return endpoint;
    }
}
