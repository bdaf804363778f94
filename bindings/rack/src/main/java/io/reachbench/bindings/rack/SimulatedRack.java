package io.reachbench.bindings.rack;

import io.reachbench.client.rack.RackClient;
import io.reachbench.client.rack.RecordReplay;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.controller.Controller;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.net.Address;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.sim.Simulation.Socket;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.sim.SimulatedRole;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import io.reachbench.server.rack.RackServer;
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

    final RackAddresses cluster;
    final SimulatedRole theSwitch;
    final SimulatedRole controller;
    final List<SimulatedRole> servers = new ArrayList<>();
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

    SimulatedRack(Rack rack, ControllerConfig plan, Program program, Simulation simulation) {
        this.rack = rack;
        this.simulation = simulation;
        List<Long> serverAddresses = IntStream.range(0, rack.servers())
                .mapToObj(server -> address(FIRST_SERVER_PORT + server))
                .toList();
        cluster = new RackAddresses(address(1), address(2), address(3), serverAddresses);
        theSwitch = new SimulatedRole(simulation, () -> bootSwitch(program));
        controller = new SimulatedRole(simulation, () -> bootController(plan));
        PartitionLayout layout = rack.storage().newLayout();
        for (int i = 0; i < rack.servers(); i++) {
            int partition = i;
            engines.add(new SimulatedEngine(rack.settings().get(ServerSettings.WAL) != ServerSettings.Wal.OFF));
            servers.add(new SimulatedRole(simulation, () -> bootServer(layout, partition)));
        }
        all().forEach(SimulatedRole::start);
        simulation.after(REPLAY_INTERVAL_NANOS, this::replayIfNeeded);
    }

    List<SimulatedRole> all() {
        List<SimulatedRole> all = new ArrayList<>(servers);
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

    private List<Socket> bootController(ControllerConfig plan) {
        Socket socket = simulation.bind(cluster.controller());
        latestController = new Controller(rack.settings(), cluster, plan, socket.environment());
        socket.serve(latestController);
        return List.of(socket);
    }

    private List<Socket> bootServer(PartitionLayout layout, int partition) {
        Socket socket = simulation.bind(cluster.servers().get(partition));
        SimulatedEngine engine = engines.get(partition);
        engine.restart();
        socket.serve(new RackServer(rack.settings(), cluster, layout.share(partition), engine, socket.environment()));
        return List.of(socket);
    }

    private static long address(int port) {
        return Address.LOOPBACK + port;
    }
}
