package io.reachbench.bindings.rack;

import io.reachbench.client.udp.RackClient;
import io.reachbench.client.udp.RecordReplay;
import io.reachbench.client.udp.RecordStore;
import io.reachbench.controller.Controller;
import io.reachbench.controller.Plan;
import io.reachbench.net.Address;
import io.reachbench.net.Cluster;
import io.reachbench.net.control.RecordFolder;
import io.reachbench.net.control.RecordHolder;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.partition.Layout;
import io.reachbench.net.sim.Part;
import io.reachbench.net.sim.SimulatedEngine;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.sim.Simulation.Socket;
import io.reachbench.p4.runtime.Program;
import io.reachbench.server.Server;
import io.reachbench.server.ServerSettings;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.LaneGuard;
import io.reachbench.softswitch.Management;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The production switch, controller and servers on a simulated network, each of which can be killed and started. */
final class SimulatedRack {
    /** A client and its socket. */
    record Connection(Socket socket, RackClient client) {}

    private record ClientFile(Socket owner, RecordStore.InMemory content) {}

    private static final RecordFolder FOLDER = new RecordFolder(1, "the simulation", "clients");
    private static final long REPLAY_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int FIRST_SERVER_PORT = 100;
    private static final int REPLAY_PORT = 4;
    private static final int FIRST_CLIENT_PORT = 1000;

    final Cluster cluster;
    final Part theSwitch;
    final Part controller;
    final List<Part> servers = new ArrayList<>();
    final List<SimulatedEngine> engines = new ArrayList<>();

    private final Rack rack;
    private final Simulation simulation;
    private final Map<Long, ClientFile> files = new HashMap<>();
    private @Nullable Controller latestController;
    private @Nullable Socket replay;
    private int clients;

    SimulatedRack(Rack rack, Program program, Simulation simulation) {
        this(rack, rack.controllerPlan(true), program, simulation);
    }

    SimulatedRack(Rack rack, Plan plan, Program program, Simulation simulation) {
        this.rack = rack;
        this.simulation = simulation;
        List<Long> serverAddresses = IntStream.range(0, rack.servers())
                .mapToObj(server -> address(FIRST_SERVER_PORT + server))
                .toList();
        cluster = new Cluster(address(1), address(2), address(3), serverAddresses);
        theSwitch = new Part(simulation, () -> bootSwitch(program));
        controller = new Part(simulation, () -> bootController(plan));
        Layout layout = rack.storage().newLayout();
        for (int i = 0; i < rack.servers(); i++) {
            int partition = i;
            engines.add(new SimulatedEngine(rack.settings().get(ServerSettings.WAL) != ServerSettings.Wal.OFF));
            servers.add(new Part(simulation, () -> bootServer(layout, partition)));
        }
        all().forEach(Part::start);
        simulation.after(REPLAY_INTERVAL_NANOS, this::replayIfNeeded);
    }

    List<Part> all() {
        List<Part> all = new ArrayList<>(servers);
        all.add(theSwitch);
        all.add(controller);
        return all;
    }

    Connection connect(int lanes, int extraDatagrams) {
        Socket socket = simulation.bind(address(FIRST_CLIENT_PORT + clients++));
        RecordStore.InMemory file =
                new RecordStore.InMemory(socket.environment().random().nextLong(), FOLDER);
        files.put(file.client(), new ClientFile(socket, file));
        RackClient.Sizing sizing = new RackClient.Sizing(lanes, extraDatagrams, 0, rack.slotBytes());
        RackClient client = new RackClient(
                rack.settings(), cluster, rack.dataset().fieldNames(), sizing, file, socket.environment());
        socket.serve(client);
        return new Connection(socket, client);
    }

    /** Does what the controller's process does for dead clients. A replay that is slow dies, and another begins. */
    private void replayIfNeeded() {
        simulation.after(REPLAY_INTERVAL_NANOS, this::replayIfNeeded);
        if (replay != null) {
            replay.close();
            replay = null;
        }
        if (latestController != null && !latestController.absentHolders().isEmpty()) {
            replay = simulation.bind(address(REPLAY_PORT));
            replay.serve(new RecordReplay(cluster.controller(), this::readFile, replay.environment()));
        }
    }

    private List<SlotRecord> readFile(RecordHolder holder) throws IOException {
        ClientFile file = Objects.requireNonNull(files.get(holder.client()));
        if (file.owner().isOpen()) {
            throw new IOException("it is alive");
        }
        return file.content().read();
    }

    private List<Socket> bootSwitch(Program program) {
        Socket data = simulation.bind(cluster.dataPlane());
        Socket management = simulation.bind(cluster.management());
        DataPlane dataPlane = new DataPlane(program, cluster.dataPlane(), data.environment());
        LaneGuard guard = new LaneGuard(dataPlane, cluster, data.environment());
        data.serve(guard);
        management.serve(new Management(guard, cluster.controller(), management.environment()));
        return List.of(data, management);
    }

    private List<Socket> bootController(Plan plan) {
        Socket socket = simulation.bind(cluster.controller());
        latestController = new Controller(rack.settings(), cluster, plan, socket.environment());
        socket.serve(latestController);
        return List.of(socket);
    }

    private List<Socket> bootServer(Layout layout, int partition) {
        Socket socket = simulation.bind(cluster.servers().get(partition));
        SimulatedEngine engine = engines.get(partition);
        engine.restart();
        socket.serve(new Server(rack.settings(), cluster, layout.share(partition), engine, socket.environment()));
        return List.of(socket);
    }

    private static long address(int port) {
        return Address.LOOPBACK + port;
    }
}
