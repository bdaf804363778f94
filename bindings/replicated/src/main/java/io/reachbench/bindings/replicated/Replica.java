package io.reachbench.bindings.replicated;

import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.process.DaemonThreads;
import io.reachbench.protocol.batch.ClientCheck;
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

    private final ReplicaTopology system;
    private final Host host;
    private final int index;
    private final Path directory;
    private final List<Supplier<Map<String, Long>>> counted = new ArrayList<>();
    private final List<GroupStateMachine> machines = new ArrayList<>();

    private final LoopThread loop;
    private @Nullable RatisServer ratis;
    private @Nullable Endpoint endpoint;
    private volatile List<RaftGroupReplica> groups = List.of();

    /** Opens its data, and binds nothing. */
    Replica(
            ReplicaTopology system,
            Host host,
            int index,
            Path directory,
            EngineProvider.Factory engines,
            Consumer<String> log) {
        this.system = system;
        this.host = host;
        this.index = index;
        this.directory = directory;
        ReplicationDesign design = system.design();
        SnapshotScheduler snapshots = new SnapshotScheduler(directory, "snapshots-" + index);
        for (int group = 0; group < design.groups(); group++) {
            Engine engine = engines.open(directory.resolve("group-" + group));
            host.onClose(engine::close);
            Counters counters = new Counters();
            String name = "server " + index + ", group " + group;
            GroupStateMachine machine = new GroupStateMachine(
                    new GroupState(engine, PartitionLayout.hash(design.groups()).share(group), counters),
                    snapshots,
                    system.settings().get(ReplicaSettings.LOG_SIZE),
                    system.settings().get(ReplicaSettings.SYNC),
                    event -> log.accept(name + ": " + event),
                    cause -> host.fail(
                            new RunFailedException(name + " has stopped: " + RatisServer.reason(cause), cause)));
            machines.add(machine);
            counted.addAll(List.of(counters::read, engine::counters, machine::counters));
        }
        // Registered after the engines, so that it closes before them.
        host.onClose(snapshots::close);

        List<Integer> cpus = host.cores(system).servers();
        loop = host.startLoop("server-loop-" + index, cpus.get(index % cpus.size()));
    }

    int index() {
        return index;
    }

    /** Why it cannot serve, or empty. May be called from any thread. */
    String notReadyReason() {
        return groups.stream()
                .filter(group -> !group.isServed())
                .findFirst()
                .map(group -> "group " + group.number() + " has no leader. It needs a majority of the replicas")
                .orElse("");
    }

    /** @param peers every replica, as this one reaches it */
    Role start(long address, List<PeerAddress> peers, NodeDecorator decorator, Consumer<String> warnings) {
        ReplicationDesign design = system.design();
        groups = ratis(address).join(peers, warnings);
        // Bound only now, when it can serve, unless it took a free port.
        Endpoint socket = socket(address);
        // It goes silent before Ratis closes.
        host.onClose(() -> loop.run(socket::close));
        counted.add(socket.counters()::read);
        Role role = new CountedRole(Role.SERVER, index, List.copyOf(counted));
        List<Long> others = peers.stream()
                .filter(peer -> !peer.equals(peers.get(index)))
                .map(PeerAddress::udp)
                .toList();
        Environment environment = Host.environment(socket);
        Node server =
                new ClientCheck(new ReplicaServer(design, groups, others, environment), socket.address(), environment);
        loop.run(() -> socket.serve(decorator.wrap(server, role, this::notReadyReason, socket)));
        if (design.groups() > 1) {
            ScheduledExecutorService timer =
                    Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("balancer-" + index));
            host.onClose(timer::shutdownNow);
            var unused = timer.scheduleWithFixedDelay(
                    new LeaderBalancer(design, groups, system.settings().get(ReplicaSettings.ELECTION)),
                    BALANCE_MILLIS,
                    BALANCE_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
        return role;
    }

    /** Its Ratis server, which the first call binds. */
    RatisServer ratis(long address) {
        if (ratis == null) {
            ratis = new RatisServer(
                    system.settings(), host.udp().token(), index, address, directory.resolve("raft"), machines);
            host.onClose(ratis::close);
        }
        return ratis;
    }

    /** Its socket for clients, which the first call binds. */
    Endpoint socket(long address) {
        if (endpoint == null) {
            endpoint = loop.call(on -> on.bind(address));
        }
        return endpoint;
    }
}
