package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Settings;
import io.reachbench.client.rack.RackClient;
import io.reachbench.client.rack.RecordReplay;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientSize;
import io.reachbench.controller.Controller;
import io.reachbench.net.Address;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import io.reachbench.server.rack.RackServer;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.LaneGuard;
import io.reachbench.softswitch.ManagementPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A simulated rack that gives a test its nodes and every datagram that they have sent. */
final class TappedRack {
    record Sent(long from, long to, Blob datagram) {
        byte[] bytes() {
            return datagram.array();
        }
    }

    record Client(long address, RackClient logic) {}

    static final long SECOND = 1_000_000_000;
    static final RackAddresses CLUSTER = new RackAddresses(at(1), at(2), at(3), List.of(at(4)));
    static final Settings SETTINGS = Settings.empty()
            .with("servers", "1")
            .with("cache.size", "16")
            .with("snapshot.period", "0")
            .with("client.lease", "500ms");

    final Simulation simulation = new Simulation(1, NetworkFaults.fair(10_000));
    final Map<Long, Node> nodes = new HashMap<>();
    final List<Sent> sent = new ArrayList<>();

    /** While this holds, what the nodes send goes nowhere. */
    boolean muted;

    private final Map<Long, Simulation.Socket> sockets = new HashMap<>();
    private final Rack rack;
    private final Program program;
    private int nextPort = 100;

    TappedRack(Settings settings) {
        rack = TestStore.binding("farreach").rack(settings, new TestStore.Keys());
        program = rack.compile();
        SimulatedEngine engine = new SimulatedEngine(true);
        start(
                at(4),
                environment -> new RackServer(
                        settings,
                        rack.design(),
                        CLUSTER,
                        rack.storage().newLayout().share(0),
                        engine,
                        environment));
        restartSwitch();
        restartController();
        simulation.runFor(SECOND / 10);
    }

    /** Has carried every kind of request, admissions, a recovery and a snapshot. */
    static TappedRack exercised() {
        TappedRack rack = new TappedRack(SETTINGS);
        Client client = rack.join(8);
        for (int i = 0; i < 400; i++) {
            if (i == 350) {
                rack.restartSwitch();
                rack.simulation.runFor(SECOND / 10);
            }
            String value = "v".repeat(i % 31 == 0 ? 3000 : 20);
            rack.perform(
                    client, Kind.values()[i % Kind.values().length], TestStore.key(i % 3 == 0 ? 30 : i % 23), value);
        }
        client.logic().beginClosing();
        rack.simulation.runFor(SECOND / 10);
        return rack;
    }

    void restartSwitch() {
        start(
                at(1),
                environment -> new LaneGuard(
                        new DataPlane(program, DataPlane.Options.DEFAULT, at(1), environment), CLUSTER, environment));
        start(at(2), environment -> new ManagementPort((LaneGuard) nodes.get(at(1)), at(3), environment));
    }

    void restartController() {
        start(at(3), environment -> new Controller(rack.settings(), CLUSTER, rack.controllerConfig(true), environment));
    }

    Controller controller() {
        return (Controller) nodes.get(at(3));
    }

    void replay(RecordReplay.Source source) {
        start(at(nextPort++), environment -> new RecordReplay(at(3), source, environment));
        simulation.runFor(SECOND / 10);
    }

    /** The client keeps its records in no file. */
    Client join(int lanes) {
        return join(lanes, new RecordStore.InMemory(nextPort, RecordFolder.NONE));
    }

    Client join(int lanes, RecordStore store) {
        long address = at(nextPort++);

        start(
                address,
                environment -> new RackClient(
                        rack.settings(),
                        rack.design(),
                        CLUSTER,
                        List.of(TestStore.FIELD),
                        new ClientSize(lanes, 16, 16),
                        rack.slotBytes(),
                        Duration.ZERO,
                        store,
                        environment));
        simulation.runFor(SECOND / 100);
        return new Client(address, (RackClient) nodes.get(address));
    }

    void kill(long address) {
        sockets.remove(address).close();
    }

    long counter(long address, String name) {
        return sockets.get(address).environment().counters().read().get(name);
    }

    Operation perform(Client client, Kind kind, String key, String value) {
        List<Operation> ended = new ArrayList<>();
        client.logic().submit(operation(new Operation(ended::add), kind, key, value));
        sockets.get(client.address()).wake();
        assertThat(simulation.runUntil(() -> !ended.isEmpty(), 60 * SECOND)).isTrue();
        return ended.get(0);
    }

    String get(Client client, String key) {
        return perform(client, Kind.READ, key, "").result(0).value(0).toString();
    }

    static Operation operation(Operation operation, Kind kind, String key, String value) {
        operation.reset(kind, "usertable").limitScan(3).key().set(Bytes.of(key));
        operation.row().add(kind == Kind.UPDATE ? "other" : TestStore.FIELD).set(Bytes.of(value));
        return operation;
    }

    private void start(long address, Function<Environment, Node> create) {
        if (sockets.containsKey(address)) {
            kill(address);
        }
        Simulation.Socket socket = simulation.bind(address);
        Transport tap = (to, data, offset, length) -> {
            if (!muted) {
                sent.add(new Sent(address, to, Blob.of(data, offset, length)));
                socket.send(to, data, offset, length);
            }
        };
        Environment plain = socket.environment();
        nodes.put(address, create.apply(new Environment(tap, plain.clock(), plain.random(), plain.counters())));
        sockets.put(address, socket);
        socket.serve(nodes.get(address));
    }

    private static long at(int port) {
        return Address.LOOPBACK + port;
    }
}
