package io.reachbench.bindings.direct;

import io.reachbench.api.Dataset;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.BatchClient;
import io.reachbench.client.batch.Routes;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.sim.Simulation;
import io.reachbench.protocol.batch.ClientCheck;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.SimulatedRole;
import io.reachbench.runtime.sim.Simulator.Scale;
import io.reachbench.runtime.threads.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.batch.BatchServer;
import io.reachbench.server.batch.Sessions;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.util.ArrayList;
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
    private static final int FIRST_CLIENT_PORT = 1000;

    private final ServerStorage storage;
    private final Simulation simulation;
    private final RandomGenerator random;
    private final double crashShare;
    private final int seats;
    private final Sizes sizes;
    private final List<Long> addresses = new ArrayList<>();
    private final List<SimulatedEngine> engines = new ArrayList<>();
    private final List<SimulatedRole> servers = new ArrayList<>();
    private int clients;

    DirectScenario(Settings given, Dataset dataset, Simulation simulation, Scale scale) {
        this.simulation = simulation;
        random = simulation.random();
        boolean drawn = scale == Scale.SHORT;
        Settings settings = drawn ? simulation.draw(VARIED).with(given) : given;
        storage = new ServerStorage(settings, dataset);
        crashShare = drawn ? simulation.pick(List.of(0.0, 0.05, 0.15, 0.4)) : 0;
        seats = drawn ? simulation.pick(List.of(2, 5, Sessions.SEATS)) : Sessions.SEATS;
        boolean patient = Stream.of(ClientSettings.TIMEOUT, ClientSettings.RETRIES, ServerSettings.RATE)
                .noneMatch(given::isSet);
        sizes = new Sizes(0, WINDOW, drawn ? simulation.pick(VALUE_BYTES) : VALUE_BYTES.get(0), patient);
        PartitionLayout layout = storage.newLayout();
        for (int i = 0; i < storage.servers(); i++) {
            TokenRange share = layout.share(i);
            addresses.add(Address.LOOPBACK + 1 + i);
            engines.add(new SimulatedEngine(settings.get(ServerSettings.WAL) != ServerSettings.Wal.OFF));
            servers.add(new SimulatedRole(simulation, () -> boot(share)));
        }
        servers.forEach(SimulatedRole::start);
    }

    @Override
    public String describe() {
        return storage.settings().asMap() + ", " + seats + " seats";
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
    public Client connect(int window) {
        Simulation.Socket socket = simulation.bind(Address.LOOPBACK + FIRST_CLIENT_PORT + clients++);
        BatchClient client = new BatchClient(
                storage.settings(),
                new Routes.Fixed(addresses),
                storage.dataset().fieldNames(),
                new BatchClient.Sizing(simulation.pick(List.of(1, 4, 100)), 0),
                socket.environment());
        socket.serve(client);
        return new Member(socket, client);
    }

    @Override
    public Optional<String> injectFault(long durationNanos) {
        if (random.nextDouble() >= crashShare) {
            return Optional.empty();
        }
        int server = random.nextInt(servers.size());
        return random.nextBoolean()
                ? servers.get(server).killFor(durationNanos, "server " + server)
                : servers.get(server).killAtCommit(engines.get(server), durationNanos, "server " + server);
    }

    @Override
    public void restartEverything() {
        servers.forEach(SimulatedRole::kill);
        servers.forEach(SimulatedRole::start);
    }

    private List<Simulation.Socket> boot(TokenRange share) {
        Simulation.Socket socket = simulation.bind(addresses.get(share.server()));
        SimulatedEngine engine = engines.get(share.server());
        engine.restart();
        Node server = new BatchServer(storage.settings(), share, engine, seats, socket.environment());
        socket.serve(new ClientCheck(server, socket.address(), socket.environment()));
        return List.of(socket);
    }

    /** It keeps nothing that the servers lack, so it may leave or die at any time. */
    private record Member(Simulation.Socket socket, BatchClient client) implements Client {
        @Override
        public boolean isReady() {
            return client.notReadyReason() == null;
        }

        @Override
        public void submit(Operation operation) {
            client.submit(operation);
            socket.wake();
        }

        @Override
        public void close(Runnable then) {
            socket.close();
            then.run();
        }

        @Override
        public void crash() {
            socket.close();
        }
    }
}
