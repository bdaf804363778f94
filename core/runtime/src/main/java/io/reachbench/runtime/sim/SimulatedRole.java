package io.reachbench.runtime.sim;

import io.reachbench.api.Role;
import io.reachbench.metrics.Metric;
import io.reachbench.net.Counters;
import io.reachbench.net.Lifecycle;
import io.reachbench.net.Node;
import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One role of a simulated system, through all its restarts. */
public final class SimulatedRole implements Role {

    private final Simulation simulation;
    private final RoleKind kind;
    private final int index;
    private final AddressBook addresses;
    private final Function<List<Simulation.Socket>, List<Node>> factory;

    /** What a server keeps when it dies, unless a {@link ServerModel} has its engine. */
    private final @Nullable SimulatedEngine disk;

    private final List<Counters> everyStart = new ArrayList<>();

    private List<Simulation.Socket> sockets = List.of();
    private Lifecycle lifecycle = Lifecycle.NONE;

    SimulatedRole(
            Simulation simulation,
            RoleKind kind,
            int index,
            AddressBook addresses,
            Function<List<Simulation.Socket>, List<Node>> factory,
            @Nullable SimulatedEngine disk) {
        this.simulation = simulation;
        this.kind = kind;
        this.index = index;
        this.addresses = addresses;
        this.factory = factory;
        this.disk = disk;
    }

    @Override
    public String kind() {
        return kind.name();
    }

    public String name() {
        return kind.nameOf(index);
    }

    @Override
    public int index() {
        return index;
    }

    /** The totals of all its starts. */
    @Override
    public Map<String, Long> counters() {
        Map<String, Long> totals = new LinkedHashMap<>();
        everyStart.forEach(counters -> counters.read().forEach((name, value) -> totals.merge(name, value, Long::sum)));
        return totals;
    }

    public boolean isReady() {
        return !sockets.isEmpty() && lifecycle.isReady();
    }

    public String notReadyReason() {
        return lifecycle.notReadyReason();
    }

    public void start() {
        if (!sockets.isEmpty()) {
            return;
        }
        sockets = kind.portsOf(index).stream()
                .map(port -> simulation.bind(addresses.get(port)))
                .toList();

        if (disk != null) {
            disk.restart();
        }
        sockets.forEach(socket -> everyStart.add(socket.environment().counters()));
        List<Node> nodes = factory.apply(sockets);
        for (int i = 0; i < sockets.size(); i++) {
            sockets.get(i).serve(nodes.get(i));
        }
        lifecycle = Lifecycle.of(nodes.get(nodes.size() - 1));
    }

    public void kill() {
        sockets.forEach(Simulation.Socket::close);
        sockets = List.of();
    }

    /** Kills it and starts it again later. Returns the event for the history, or nothing if it was down already. */
    public Optional<String> killFor(long durationNanos) {
        if (sockets.isEmpty()) {
            return Optional.empty();
        }
        kill();
        simulation.after(durationNanos, this::start);
        return Optional.of(this + " dies");
    }

    /** As {@link #killFor}, but at a server's worst moment, if that comes soon: when its engine is about to commit. */
    public Optional<String> killAtCommit(long durationNanos) {
        SimulatedEngine engine = Objects.requireNonNull(disk);
        long deadline = simulation.nanos() + durationNanos / 2;
        engine.beforeNextCommit(() -> {
            if (simulation.nanos() < deadline) {
                kill();
                engine.crash();
                simulation.after(durationNanos / 2, this::start);
            }
        });
        return Optional.of(this + " dies at its next commit");
    }

    /** A counter's total since it last started. */
    public long total(Metric counter) {
        return sockets.stream()
                .mapToLong(socket -> counter.in(socket.environment().counters().read()))
                .sum();
    }

    boolean awaitsClientRecords() {
        return lifecycle.awaitsClientRecords();
    }

    @Override
    public String toString() {
        return kind.numbered() ? kind.name() + " " + index : "the " + kind.name();
    }
}
