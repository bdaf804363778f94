package io.reachbench.runtime.sim;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Role;
import io.reachbench.client.rack.RecordReplay;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.sim.Simulation;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RoleContext;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A topology's production nodes on a simulated network and simulated disks. Each role can be killed and started again. */
public final class VirtualRuntime {
    private record ClientFile(Simulation.Socket owner, RecordStore.InMemory content) {}

    private static final RecordFolder FOLDER = new RecordFolder(1, "the simulation", "clients");
    private static final long REPLAY_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long REPLAY_ADDRESS = Address.LOOPBACK + 9_999;
    private static final long FIRST_CLIENT_ADDRESS = Address.LOOPBACK + 10_000;

    private final Topology topology;
    private final Simulation simulation;
    private final AddressBook addresses;
    private final List<SimulatedRole> roles = new ArrayList<>();
    private final Map<Long, ClientFile> files = new HashMap<>();
    private Simulation.@Nullable Socket replay;
    private int clients;

    /** Starts every role, with servers that take no time and disks that can lose writes.
     *
     * @throws BadInputException if a role cannot be simulated */
    public VirtualRuntime(Topology topology, Simulation simulation) {
        this(topology, simulation, Optional.empty());
    }

    /** The same, unless {@code servers} gives them other machines. */
    public VirtualRuntime(Topology topology, Simulation simulation, Optional<ServerModel> servers) {
        this.topology = topology;
        this.simulation = simulation;

        Map<String, Long> ports = new HashMap<>();
        for (RoleKind kind : topology.kinds()) {
            for (int index : kind.indexes()) {
                kind.portsOf(index).forEach(port -> ports.put(port, Address.LOOPBACK + 1 + ports.size()));
            }
        }
        addresses = new AddressBook(ports);
        topology.roles().forEach(role -> add(role, servers));
        roles.forEach(SimulatedRole::start);
        if (topology.writesBack()) {
            simulation.after(REPLAY_INTERVAL_NANOS, this::replayIfNeeded);
        }
    }

    /** Throws {@link BadInputException} if the role cannot run in virtual time. */
    public static NodeRole requireSimulable(DeclaredRole role) {
        role.requireSupported(RuntimeKind.VIRTUAL_TIME);
        if (role instanceof NodeRole nodes) {
            return nodes;
        }
        throw new BadInputException("the " + role.kind().name() + " has threads of its own, so it cannot be simulated");
    }

    private void add(DeclaredRole role, Optional<ServerModel> servers) {
        RoleKind kind = role.kind();
        Function<RoleContext, List<Node>> factory = requireSimulable(role).prepare(RuntimeKind.VIRTUAL_TIME);
        PartitionLayout layout =
                kind.name().equals(Role.SERVER) ? topology.storage().newLayout() : null;
        boolean logged = topology.settings().get(ServerSettings.WAL) != ServerSettings.Wal.OFF;
        for (int index : kind.indexes()) {
            SimulatedEngine disk = layout == null || servers.isPresent() ? null : new SimulatedEngine(logged);
            Function<List<Simulation.Socket>, List<Node>> nodes;
            if (layout == null) {
                nodes = sockets -> factory.apply(new RoleContext(
                        addresses,
                        sockets.stream().map(Simulation.Socket::environment).toList(),
                        Optional.empty()));
            } else {
                ServerModel.Logic logic = logic(factory, addresses, layout.share(index));
                nodes = sockets -> List.of(
                        disk == null
                                ? servers.orElseThrow().start(index, sockets.get(0), logic)
                                : logic.create(sockets.get(0).environment(), disk));
            }
            roles.add(new SimulatedRole(simulation, kind, index, addresses, nodes, disk));
        }
    }

    /** Static, so that whoever keeps the result does not keep the simulation. */
    private static ServerModel.Logic logic(
            Function<RoleContext, List<Node>> factory, AddressBook addresses, TokenRange range) {
        return (environment, engine) -> factory.apply(new RoleContext(
                        addresses, List.of(environment), Optional.of(new RoleContext.Partition(range, engine))))
                .get(0);
    }

    public AddressBook addresses() {
        return addresses;
    }

    /** In the order in which they start. */
    public List<SimulatedRole> roles() {
        return List.copyOf(roles);
    }

    public List<SimulatedRole> roles(String kind) {
        return roles.stream().filter(role -> role.kind().equals(kind)).toList();
    }

    public SimulatedClient connect(ClientSize size) {
        Simulation.Socket socket = simulation.bind(FIRST_CLIENT_ADDRESS + clients++);
        RecordStore.InMemory file =
                new RecordStore.InMemory(socket.environment().random().nextLong(), FOLDER);
        files.put(file.client(), new ClientFile(socket, file));
        ClientNode node = topology.client().start(addresses, size, file, socket.environment());
        socket.serve(node);
        return new SimulatedClient(simulation, socket, node);
    }

    /** Does what the controller's process does for dead clients. A replay that is slow dies, and another begins. */
    private void replayIfNeeded() {
        simulation.after(REPLAY_INTERVAL_NANOS, this::replayIfNeeded);
        if (replay != null) {
            replay.close();
            replay = null;
        }
        if (roles.stream().anyMatch(SimulatedRole::awaitsClientRecords)) {
            replay = simulation.bind(REPLAY_ADDRESS);
            replay.serve(new RecordReplay(addresses.get(RoleKind.CONTROLLER), this::readFile, replay.environment()));
        }
    }

    private List<SlotRecord> readFile(RecordHolder holder) throws IOException {
        ClientFile file = Objects.requireNonNull(files.get(holder.client()));
        if (file.owner().isOpen()) {
            throw new IOException("it is alive");
        }
        return file.content().read();
    }
}
