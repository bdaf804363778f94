package io.reachbench.runtime.sim;

import io.reachbench.net.sim.Simulation;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One role of a simulated system, through all its lives. */
public final class SimulatedRole {
    private final Simulation simulation;
    private final Supplier<List<Simulation.Socket>> boot;
    private final List<Simulation.Socket> everyLife = new ArrayList<>();
    private List<Simulation.Socket> sockets = List.of();

    /** {@code boot} starts a life, and returns the sockets that it bound. */
    public SimulatedRole(Simulation simulation, Supplier<List<Simulation.Socket>> boot) {
        this.simulation = simulation;
        this.boot = boot;
    }

    public void start() {
        if (sockets.isEmpty()) {
            sockets = boot.get();
            everyLife.addAll(sockets);
        }
    }

    public void kill() {
        sockets.forEach(Simulation.Socket::close);
        sockets = List.of();
    }

    /** Kills it and starts it again later. Returns the event for the history, or nothing if it was down already. */
    public Optional<String> killFor(long durationNanos, String name) {
        if (sockets.isEmpty()) {
            return Optional.empty();
        }
        kill();
        simulation.after(durationNanos, this::start);
        return Optional.of(name + " dies");
    }

    /** As {@link #killFor}, but at the worst moment, if that comes soon: when its engine is about to commit. */
    public Optional<String> killAtCommit(SimulatedEngine engine, long durationNanos, String name) {
        long deadline = simulation.nanos() + durationNanos / 2;
        engine.beforeNextCommit(() -> {
            if (simulation.nanos() < deadline) {
                kill();
                engine.crash();
                simulation.after(durationNanos / 2, this::start);
            }
        });
        return Optional.of(name + " dies at its next commit");
    }

    /** A counter's total over all its lives. */
    public long total(String counter) {
        return everyLife.stream()
                .mapToLong(socket -> socket.environment().counters().read().getOrDefault(counter, 0L))
                .sum();
    }
}
