package io.reachbench.bindings.direct;

import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.ScenarioFactory.Scale;
import io.reachbench.runtime.sim.SimulatedClient;
import io.reachbench.runtime.sim.SimulatedRole;
import io.reachbench.runtime.sim.VirtualRuntime;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.Sessions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A few servers that crash, sometimes within a commit, and keep so few sessions that clients lose theirs. */
final class DirectScenario implements Scenario {
    private static final Map<String, List<String>> VARIED = Map.of(
            "servers", List.of("1", "2", "3"),
            "partition", List.of("hash", "range"),
            "timeout", List.of("8ms", "25ms", "60ms"),
            "retries", List.of("2", "5", "12"),
            "batch", List.of("1", "2", "64"),
            "server.rate", List.of("0", "0", "0", "1000"),
            "server.batch", List.of("1", "256", "256"));

    /** Many, a few or one of these fit a datagram. */
    private static final List<Integer> VALUE_BYTES = List.of(128, 16, 1000);

    private static final int WINDOW = 2048;

    private final ServerStorage storage;
    private final Simulation simulation;
    private final RandomGenerator random;
    private final double crashShare;
    private final int sessions;
    private final Sizes sizes;
    private final VirtualRuntime system;

    DirectScenario(Settings given, Dataset dataset, Simulation simulation, Scale scale) {
        this.simulation = simulation;
        random = simulation.random();
        boolean drawn = scale == Scale.SHORT;
        Settings settings = drawn ? simulation.draw(VARIED).with(given) : given;
        storage = new ServerStorage(settings, dataset);
        crashShare = drawn ? simulation.pick(List.of(0.0, 0.05, 0.15, 0.4)) : 0;
        sessions = drawn ? simulation.pick(List.of(2, 5, Sessions.MAX_OPEN)) : Sessions.MAX_OPEN;
        boolean mustAnswer = Stream.of(ClientSettings.TIMEOUT, ClientSettings.RETRIES, ServerSettings.RATE)
                .noneMatch(given::isSet);
        sizes = new Sizes(0, WINDOW, drawn ? simulation.pick(VALUE_BYTES) : VALUE_BYTES.get(0), mustAnswer);
        system = new VirtualRuntime(new DirectTopology(storage, sessions), simulation);
    }

    @Override
    public String describe() {
        return storage.settings().asMap() + ", " + sessions + " sessions";
    }

    @Override
    public Sizes sizes() {
        return sizes;
    }

    @Override
    public boolean takesSnapshots() {
        return false;
    }

    @Override
    public SimulatedClient connect(int window) {
        return system.connect(new ClientSize(window, simulation.pick(List.of(1, 4, 100)), 0));
    }

    @Override
    public VirtualRuntime system() {
        return system;
    }

    @Override
    public Optional<String> injectFault(long durationNanos) {
        if (random.nextDouble() >= crashShare) {
            return Optional.empty();
        }
        SimulatedRole server = simulation.pick(system.roles());
        return random.nextBoolean() ? server.killFor(durationNanos) : server.killAtCommit(durationNanos);
    }
}
