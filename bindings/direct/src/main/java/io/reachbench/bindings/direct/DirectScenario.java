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
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.Sessions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A few servers that crash, sometimes within a commit, and keep so few sessions that clients lose theirs. */
final class DirectScenario extends Scenario {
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

    private final int sessions;

    private DirectScenario(DirectTopology topology, Simulation simulation, Scale scale, Sizes sizes) {
        super(topology, simulation, scale, sizes);
        sessions = topology.sessions();
    }

    static DirectScenario draw(Settings given, Dataset dataset, Simulation simulation, Scale scale) {
        boolean drawn = scale == Scale.SHORT;
        ServerStorage storage =
                new ServerStorage(drawn ? simulation.draw(VARIED).with(given) : given, dataset);
        int sessions = drawn ? simulation.pick(List.of(2, 5, Sessions.MAX_OPEN)) : Sessions.MAX_OPEN;
        boolean mustAnswer = Stream.of(ClientSettings.TIMEOUT, ClientSettings.RETRIES, ServerSettings.RATE)
                .noneMatch(given::isSet);
        Sizes sizes = new Sizes(0, WINDOW, drawn ? simulation.pick(VALUE_BYTES) : VALUE_BYTES.get(0), mustAnswer);
        return new DirectScenario(new DirectTopology(storage, sessions), simulation, scale, sizes);
    }

    @Override
    public String describe() {
        return topology.settings().asMap() + ", " + sessions + " sessions";
    }

    @Override
    public SimulatedClient connect(int window) {
        return system.connect(new ClientSize(window, simulation.pick(List.of(1, 4, 100)), 0));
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
