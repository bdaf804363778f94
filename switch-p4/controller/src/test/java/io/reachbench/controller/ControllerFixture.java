package io.reachbench.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.CachePolicy;
import io.reachbench.api.Settings;
import io.reachbench.controller.policy.AdaptivePolicy;
import io.reachbench.net.Address;
import io.reachbench.net.Counters;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.softswitch.ManagementPort;
import io.reachbench.text.PluginCalls;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The controller's cache on a simulated network that loses, repeats and reorders datagrams. The switch's management
 * port is real. Its registers and the servers are fakes that answer what the test has set, and log what they are asked.
 */
final class ControllerFixture implements Node {
    static final int EPOCH = 3;
    static final int FIRST_SLOT = 10;
    static final long SECOND = 1_000_000_000L;
    static final PartitionLayout LAYOUT = PartitionLayout.hash(2);
    static final RackAddresses ADDRESSES = new RackAddresses(
            Address.of(1, 1), Address.of(1, 2), Address.of(2, 1), List.of(Address.of(3, 1), Address.of(3, 2)));

    final Simulation simulation;
    final ControllerCounters counters = new ControllerCounters(new Counters());
    final CachedKeyIndex index = new CachedKeyIndex(EPOCH, 100);
    final TableUpdater tables;
    final Cache cache;
    final Admission admission;

    /** By slot. A slot with no dirty version is clean. */
    final Map<Integer, Long> dirtyVersions = new HashMap<>();

    final Map<Integer, Integer> frequencies = new HashMap<>();

    /** Every change that the switch has applied. */
    final List<TableChange> applied = new ArrayList<>();

    /** Table changes, slot resets and evictions, and write-backs, in the order in which each first arrived. */
    final List<String> steps = new ArrayList<>();

    long reportThreshold;

    private final Simulation.Socket socket;
    private final ControlPeers peers;
    private final Set<Long> seenIds = new HashSet<>();
    private long boot;
    private boolean started;

    ControllerFixture(long seed, int slots) {
        this(seed, slots, new AdaptivePolicy());
    }

    ControllerFixture(long seed, int slots, CachePolicy policy) {
        simulation = new Simulation(seed, new NetworkFaults(0.2, 0.2, 200_000, 0.1, SECOND / 5));
        Simulation.Socket management = simulation.bind(ADDRESSES.management());
        management.serve(new ManagementPort(this::apply, ADDRESSES.controller(), management.environment()));
        serve(ADDRESSES.dataPlane(), this::answerAsSwitch);
        ADDRESSES
                .servers()
                .forEach(server -> serve(
                        server,
                        (at, datagram) -> answerAsServer(ADDRESSES.servers().indexOf(server), at, datagram)));
        socket = simulation.bind(ADDRESSES.controller());
        InitialNumbers numbers = new InitialNumbers(FIRST_SLOT, 0, 0, 0, 0);
        ControllerConfig config = new ControllerConfig(
                RackDesign.PLAIN, policy, slots, 16, 8, true, List.of(), 0, Duration.ZERO, false, numbers);
        peers = new ControlPeers(ADDRESSES, config, socket.environment());
        socket.serve(this);
        peers.management.ask(new Message.Probe(), Message.SwitchState.class, state -> boot = state.boot());
        runUntil(() -> boot != 0);

        tables = new TableUpdater(peers.management, boot, EPOCH);
        SlotRegisters registers = new SlotRegisters(peers.dataPlane, EPOCH, config);
        ServerPeers servers = new ServerPeers(peers.servers, List.of(LAYOUT.share(0), LAYOUT.share(1)), counters);
        cache = new Cache(config, registers, tables, servers, index, counters);
        admission = new Admission(
                policy.start(Settings.empty(), slots, socket.environment().random()),
                new PluginCalls("the policy"),
                cache,
                registers,
                (resident, then) -> then.run(),
                counters);
        started = true;
    }

    static Blob key(String text) {
        return Blob.of(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Gives each key a slot, in order, and forgets the steps that this took. */
    void fill(String... keys) {
        cache.warm(Stream.of(keys).map(ControllerFixture::key).toList(), 0);
        runUntil(cache::isWarm);
        steps.clear();
    }

    List<String> cachedKeys() {
        return cache.residents().stream()
                .map(resident -> resident.key.toString())
                .toList();
    }

    void runUntil(BooleanSupplier condition) {
        socket.wake();
        assertThat(simulation.runUntil(condition, 600 * SECOND)).isTrue();
    }

    /** Runs for long enough that all work which can end has ended. */
    void run() {
        socket.wake();
        simulation.runFor(60 * SECOND);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        Packet packet = new Packet();
        if (from != ADDRESSES.dataPlane()) {
            peers.at(from).answer(MessageCodec.id(datagram), MessageCodec.decode(datagram, length));
        } else if (packet.parse(datagram, length)) {
            peers.dataPlane.answer(packet.id(), SlotRegisters.Reply.of(packet));
        }
    }

    @Override
    public long tick() {
        if (started) {
            admission.advance();
            tables.flush();
        }
        return peers.tick(simulation.nanos());
    }

    private void apply(TableChange change) {
        applied.add(change);
        if (change instanceof TableChange.Add add) {
            CachedKey added = CachedKey.fromCookie(add.cookie());
            steps.add("add " + added.key + " at " + added.slot);
        } else if (change instanceof TableChange.Remove) {
            steps.add("remove");
        } else if (change instanceof TableChange.SetDefault set) {
            throw new IllegalArgumentException("no table is named " + set.table());
        }
    }

    private void answerAsSwitch(Transport transport, byte[] datagram) {
        Packet packet = new Packet();
        assertThat(packet.parse(datagram, datagram.length)).isTrue();
        int slot = packet.lane();
        if (packet.op() == Op.FREQUENCY) {
            reportThreshold = packet.token();
            packet.token(frequencies.getOrDefault(slot, 0));
        } else if (seenIds.add(packet.id())) {
            steps.add((packet.op() == Op.RESET ? "reset " : "evict ") + slot);
        }
        if (packet.op() == Op.EVICT && dirtyVersions.containsKey(slot)) {
            packet.flag(Packet.DIRTY).version(dirtyVersions.get(slot));
        }
        packet.flag(Packet.REPLY).sendTo(ADDRESSES.controller(), transport);
    }

    private void answerAsServer(int server, Transport transport, byte[] datagram) {
        SlotRecord record = ((Message.WriteBack) MessageCodec.decode(datagram, datagram.length)).record();
        if (seenIds.add(MessageCodec.id(datagram))) {
            steps.add("write " + record.key() + " version " + record.version() + " to server " + server);
        }
        MessageCodec.send(MessageCodec.id(datagram), new Message.Done(), ADDRESSES.controller(), transport);
    }

    private void serve(long address, BiConsumer<Transport, byte[]> answer) {
        Simulation.Socket bound = simulation.bind(address);
        bound.serve(new Node() {
            @Override
            public void receive(long from, byte[] datagram, int length) {
                answer.accept(bound, Arrays.copyOf(datagram, length));
            }

            @Override
            public long tick() {
                return NEVER;
            }
        });
    }
}
