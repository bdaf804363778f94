package io.reachbench.runtime.threads;

import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.net.Clock;
import io.reachbench.net.Lifecycle;
import io.reachbench.net.Node;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RoleContext;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs {@link NodeRole}s on event loops. A role's ports share one, so its nodes never run at the same time. */
final class NodeThreads implements RoleThreads {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private record Placed(int index, int cpu, LoopThread loop, Optional<RoleContext.Partition> partition) {}

    private record Started(LoopThread loop, List<Endpoint> ports, Lifecycle lifecycle, Role role) {
        <T> T ask(Function<Lifecycle, T> question) {
            return loop.call(on -> question.apply(lifecycle));
        }
    }

    private final Topology topology;
    private final RoleKind kind;
    private final Host host;
    private final Function<RoleContext, List<Node>> factory;
    private final List<Placed> placed = new ArrayList<>();
    private final Map<String, Endpoint> bound = new HashMap<>();
    private final List<Started> started = new ArrayList<>();

    NodeThreads(Topology topology, NodeRole role, RuntimeKind runtime, Host host) {
        this.topology = topology;
        kind = role.kind();
        this.host = host;
        factory = role.prepare(runtime);
    }

    @Override
    public void open(List<Integer> indexes) {
        CoreMap cores = host.cores(topology);
        Optional<OpenStorage> data = kind.name().equals(Role.SERVER)
                ? Optional.of(OpenStorage.open(topology.storage(), host, indexes, cores.background()))
                : Optional.empty();
        List<Integer> cpus =
                switch (kind.cpu()) {
                    case SERVER -> cores.servers();
                    case SWITCH -> List.of(cores.switchCpu());
                    case ANY -> List.of(-1);
                };
        Map<Integer, LoopThread> loops = new HashMap<>();
        for (int index : indexes) {
            // A role has the same CPU whichever process hosts it.
            int cpu = cpus.get(index % cpus.size());
            LoopThread loop = loops.computeIfAbsent(
                    index % cpus.size(),
                    number -> host.startLoop(kind.numbered() ? kind.name() + "-loop-" + number : kind.name(), cpu));
            placed.add(new Placed(
                    index,
                    cpu,
                    loop,
                    data.map(open -> new RoleContext.Partition(
                            open.layout().share(index),
                            Objects.requireNonNull(open.engines().get(index))))));
        }
    }

    @Override
    public Map<String, Long> bindFreePorts() {
        Map<String, Long> addresses = new HashMap<>();
        for (Placed role : placed) {
            for (String port : kind.portsOf(role.index())) {
                addresses.put(port, bind(role, port, host.freePort()).address());
            }
        }
        return addresses;
    }

    @Override
    public List<Role> start(AddressBook addresses, NodeDecorator decorator) {
        // Each in one turn of its loop, so that what arrives meanwhile waits in the socket and is not dropped.
        placed.forEach(role -> started.add(role.loop().call(on -> start(role, addresses, decorator))));
        return started.stream().map(Started::role).toList();
    }

    private Started start(Placed role, AddressBook addresses, NodeDecorator decorator) {
        List<Endpoint> ports = kind.portsOf(role.index()).stream()
                .map(port -> bind(role, port, addresses.get(port)))
                .toList();
        List<Node> nodes = factory.apply(
                new RoleContext(addresses, ports.stream().map(Host::environment).toList(), role.partition()));

        host.onClose(() -> role.loop().run(() -> {
            ports.forEach(Endpoint::close);
            nodes.forEach(Node::close);
        }));

        List<Supplier<Map<String, Long>>> counters = new ArrayList<>();
        ports.forEach(port -> counters.add(port.counters()::read));
        role.partition()
                .ifPresent(partition ->
                        counters.addAll(List.of(partition.engine()::counters, host.pinnedCpu(role.cpu()))));
        Role counted = new CountedRole(kind.name(), role.index(), counters);

        int last = ports.size() - 1;
        Lifecycle lifecycle = Lifecycle.of(nodes.get(last));
        for (int i = 0; i < last; i++) {
            ports.get(i).serve(nodes.get(i));
        }
        ports.get(last)
                .serve(decorator.wrap(
                        nodes.get(last),
                        counted,
                        () -> lifecycle.isReady() ? "" : lifecycle.notReadyReason(),
                        ports.get(last)));
        return new Started(role.loop(), ports, lifecycle, counted);
    }

    private Endpoint bind(Placed role, String port, long address) {
        return bound.computeIfAbsent(port, unused -> role.loop().call(on -> on.bind(address)));
    }

    @Override
    public void awaitReady(AddressBook addresses, Runnable replay) {
        String failure = "the " + kind.name() + " did not start";
        for (Started role : started) {
            await(role, state -> state.isReady() || state.awaitsClientRecords(), failure);
            if (role.ask(Lifecycle::awaitsClientRecords)) {
                replay.run();
            }
            await(role, Lifecycle::isReady, failure);
        }
    }

    @Override
    public boolean awaitsClientRecords() {
        return started.stream().anyMatch(role -> role.ask(Lifecycle::awaitsClientRecords));
    }

    @Override
    public Map<String, Long> settledCounters() {
        return started.size() == 1
                ? started.get(0).ask(unused -> started.get(0).role().counters())
                : Map.of();
    }

    @Override
    public void writeBack() {
        for (Started role : started) {
            role.loop().run(role.lifecycle()::beginStopping);
            role.ports().forEach(Endpoint::wake);
            await(role, Lifecycle::hasStopped, "the dirty slots could not be written back");
        }
    }

    private void await(Started role, Predicate<Lifecycle> condition, String failure) {
        long progress = -1;
        long since = 0;
        while (!role.ask(condition::test)) {
            host.supervise();
            long latest = role.ask(Lifecycle::progress);
            Optional<String> refusal = role.ask(Lifecycle::refusal);
            long stalled = Clock.SYSTEM.nanos() - since;
            if (latest != progress) {
                progress = latest;
                since = Clock.SYSTEM.nanos();
            } else if (refusal.isPresent() && stalled > DeadClients.REFUSAL_LIMIT.toNanos()) {
                throw new RunFailedException(failure + ": " + refusal.get());
            } else if (stalled > ClientSettings.stallLimit(topology.settings()).toNanos()) {
                throw new RunFailedException(failure + ": " + role.ask(Lifecycle::notReadyReason));
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
