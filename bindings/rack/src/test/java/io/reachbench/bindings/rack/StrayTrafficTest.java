package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.bindings.rack.TappedRack.Sent;
import io.reachbench.client.rack.RackClient;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.Versions;
import io.reachbench.runtime.cluster.StatusHandler;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.RoleThreads;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The roles on loopback sockets, as their processes run them, and one more socket that sends what it should not. */
class StrayTrafficTest {
    private static final int DATAGRAMS = 1_000_000;
    private static final int BURST = 64;
    private static final int EPOCH = 1;
    private static final String HOT = TestStore.key(0);

    /** The stray socket leases the lanes up to this one, so that what it sends reaches the program. */
    private static final int STRAY_LANE = 0x7777;

    private static List<Sent> real;

    private Host host;
    private RackAddresses cluster;
    private Role server;
    private Role theSwitch;
    private Role controller;
    private LoopThread clientLoop;
    private Endpoint clientPort;
    private RackClient client;
    private Loop strayLoop;
    private Endpoint stray;

    @BeforeAll
    static void recordRealTraffic() {
        real = TappedRack.exercised().sent;
        Packet packet = new Packet();
        real.stream()
                .filter(sent -> packet.parse(sent.bytes(), sent.bytes().length))
                .forEach(sent -> packet.lane(STRAY_LANE));
    }

    @BeforeEach
    void start(@TempDir Path data) {
        Settings settings = TappedRack.SETTINGS
                .with("datadir", data.toString())
                .with("client.lease", "1m")
                .with("cache.admission", "false")
                .with("pin", "off");
        Topology topology = TestStore.binding("farreach").topology(settings, new TestStore.Keys());
        host = new Host(settings, Token.NONE, Optional.empty());
        List<RoleThreads> threads = topology.roles().stream()
                .map(kind -> RoleThreads.prepare(topology, kind, RuntimeKind.PROCESSES, host, line -> {}, line -> {}))
                .toList();
        Map<String, Long> ports = new HashMap<>();
        for (RoleThreads kind : threads) {
            kind.open(List.of(0));
            ports.putAll(kind.bindFreePorts());
        }
        AddressBook addresses = new AddressBook(ports);
        cluster = RackTopology.addresses(addresses);
        server = threads.get(0).start(addresses, StatusHandler.decorator(0)).get(0);
        theSwitch = threads.get(1).start(addresses, StatusHandler.decorator(0)).get(0);
        controller = threads.get(2).start(addresses, StatusHandler.decorator(0)).get(0);
        threads.get(2).awaitReady(addresses, () -> {});
        clientLoop = host.startLoop("client", -1);
        clientPort = clientLoop.call(on -> on.bind(Address.LOOPBACK));
        client = new RackClient(
                settings,
                RackDesign.PLAIN,
                cluster,
                List.of(TestStore.FIELD),
                new ClientSize(1, 0, 0),
                128,
                Duration.ZERO,
                new RecordStore.InMemory(1, RecordFolder.NONE),
                Host.environment(clientPort));
        clientLoop.run(() -> clientPort.serve(client));
        strayLoop = Loop.open(host.udp());
        stray = strayLoop.bind(Address.LOOPBACK);
        assertThat(perform(Kind.INSERT, HOT, "first").cacheHit()).isTrue();
        leaseStrayLanes();
    }

    private void leaseStrayLanes() {
        AtomicBoolean served = new AtomicBoolean();
        stray.serve(new Node() {
            @Override
            public void receive(long from, byte[] datagram, int length) {
                Message message = served.get() ? null : MessageCodec.decode(datagram, length);
                if (message instanceof Message.Challenge challenge) {
                    MessageCodec.send(0, new Message.Proof(challenge), from, stray);
                } else if (message instanceof Message.Lease lease) {
                    served.set(lease.open());
                }
            }

            @Override
            public long tick() {
                return NEVER;
            }
        });
        send(target("controller"), new Message.Heartbeat(7, STRAY_LANE, EPOCH, 0, 0, RecordFolder.NONE));
        await(served::get);
    }

    @AfterEach
    void stop() {
        strayLoop.close();
        host.close();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"server", "data plane", "management port", "controller", "client"})
    void aMillionDatagramsLeaveItServingWithFlatMemory(String role) throws IOException {
        Target target = target(role);
        Garbage garbage = new Garbage(real);
        flood(target, garbage, DATAGRAMS / 10);
        long heap = Garbage.heapAfterCollection();
        flood(target, garbage, DATAGRAMS - DATAGRAMS / 10);

        assertThat(target.received().getAsLong()).isGreaterThanOrEqualTo(DATAGRAMS);
        assertThat(droppedByKernel(target.address())).isZero();
        // The switch forwards well-formed fragments, and the server keeps up to 16 MB of them for a while.
        assertThat(Garbage.heapAfterCollection() - heap).isLessThan((role.equals("data plane") ? 18 : 2) << 20);
        for (String key : List.of(HOT, TestStore.key(300))) {
            assertThat(perform(Kind.INSERT, key, "after").status()).isEqualTo(Status.OK);
            assertThat(valueOf(key)).isEqualTo("after");
        }
    }

    @Test
    void controlTrafficFromAClientsAddressChangesNothing() {

        Map<String, Long> switchBefore = theSwitch.counters();
        long future = Versions.startOf(EPOCH + 1);
        Bytes key = Bytes.of(HOT);
        byte[] forged = Bytes.of("forged").toArray();
        SlotRecord record = new SlotRecord(Blob.of(key), future, RecordShape.BARE, Blob.of(forged));
        List<Integer> ops = List.of(Op.RESET, Op.EVICT, Op.CUT, Op.READ_CUT, Op.FREQUENCY, Op.GET);
        for (int op : ops) {
            Packet packet = new Packet().start(op, 128).epoch(EPOCH).snapshot(9).shape(RecordShape.ABSENT);
            packet.lane(1).generation(op == Op.RESET ? 99 : 1);
            if (op == Op.GET) {
                packet.digest(KeyDigest.high(key.array(), key.length()), KeyDigest.low(key.array(), key.length()));
                packet.flag(Packet.REPLY)
                        .version(future)
                        .shape(RecordShape.BARE)
                        .inline(forged, 0, forged.length);
            }
            packet.key(key).sendTo(cluster.dataPlane(), stray);
        }
        await(() -> growth(theSwitch, switchBefore, "droppedByProgram") == ops.size());
        for (String role : List.of("server", "management port", "controller", "client")) {
            send(target(role), new Message.RaiseEpoch(99));
            send(target(role), new Message.WriteBack(0, record));
            send(target(role), new Message.HandOver(List.of(record)));
            send(target(role), new Message.SwitchState(1, 0));
            send(target(role), new Message.ChangeTables(0, 99, 1, List.of(new TableChange.Clear())));
        }
        await(() -> server.counters().get("fromStrangers") == 5
                && theSwitch.counters().get("fromStrangers") == 5
                && controller.counters().get("malformed") == 5
                && clientPort.counters().read().get("fromStrangers") == 5);

        assertThat(valueOf(HOT)).isEqualTo("first");
        assertThat(perform(Kind.INSERT, HOT, "second").cacheHit()).isTrue();
        assertThat(growth(theSwitch, switchBefore, "tableChanges")).isZero();
        assertThat(server.counters()).containsEntry("writeBacks", 0L).containsEntry(Role.REQUESTS, 0L);
        assertThat(controller.counters()).containsEntry("epochsOpened", 1L);
    }

    private record Target(long address, LongSupplier received) {}

    private Target target(String role) {
        return switch (role) {
            case "server" ->
                new Target(cluster.servers().get(0), () -> server.counters().get("datagramsIn"));
            case "data plane" ->
                new Target(
                        cluster.dataPlane(),
                        () -> seen(theSwitch.counters(), "packets")
                                + theSwitch.counters().get("withoutLane"));
            case "management port" ->
                new Target(cluster.management(), () -> seen(theSwitch.counters(), "fromStrangers"));
            case "controller" ->
                new Target(cluster.controller(), () -> controller.counters().get("datagramsIn"));
            default ->
                new Target(
                        clientPort.address(), () -> seen(clientPort.counters().read(), "fromStrangers"));
        };
    }

    /** What looks as if it had a token never reaches the node. */
    private static long seen(Map<String, Long> counters, String byTheNode) {
        return counters.get(byTheNode) + counters.get("wrongToken");
    }

    /** Sends no more at a time than the target's buffer holds. Datagrams of one length share a system call. */
    private void flood(Target target, Garbage garbage, int count) {
        int bursts = (int) Math.max(1, stray.receiveBufferBytes() / ClientRole.BUFFER_BYTES_PER_DATAGRAM / BURST / 2);
        for (int sent = 0; sent < count; sent += bursts * BURST) {
            long expected = target.received().getAsLong() + (long) bursts * BURST;
            for (int i = 0; i < bursts * BURST; i++) {
                if (i % BURST == 0) {
                    garbage.nextKind();
                }
                stray.send(target.address(), garbage.bytes, 0, garbage.next());
            }
            await(() -> target.received().getAsLong() >= expected);
        }
    }

    /** Zero where the system does not say. */
    private static long droppedByKernel(long address) throws IOException {
        Path table = Path.of("/proc/net/udp");
        String local = String.format(Locale.ROOT, "0100007F:%04X", Address.port(address));
        return (Files.exists(table) ? Files.readAllLines(table) : List.<String>of())
                .stream()
                        .map(line -> line.strip().split(" +", -1))
                        .filter(columns -> columns[1].equals(local))
                        .mapToLong(columns -> Long.parseLong(columns[columns.length - 1]))
                        .sum();
    }

    private void send(Target target, Message message) {
        MessageCodec.send(1, message, target.address(), stray);
        strayLoop.poll(0);
    }

    private void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + 30 * TappedRack.SECOND;
        for (strayLoop.poll(0); !condition.getAsBoolean(); strayLoop.poll(0)) {
            host.supervise();
            assertThat(System.nanoTime() - deadline).as("datagrams were lost").isNegative();
            LockSupport.parkNanos(200_000);
        }
    }

    private static long growth(Role role, Map<String, Long> before, String counter) {
        return role.counters().get(counter) - before.get(counter);
    }

    private String valueOf(String key) {
        return perform(Kind.READ, key, "").result(0).value(0).toString();
    }

    private Operation perform(Kind kind, String key, String value) {
        CompletableFuture<Operation> ended = new CompletableFuture<>();
        clientLoop.run(() -> client.submit(TappedRack.operation(new Operation(ended::complete), kind, key, value)));
        clientPort.wake();
        await(ended::isDone);
        return ended.join();
    }
}
