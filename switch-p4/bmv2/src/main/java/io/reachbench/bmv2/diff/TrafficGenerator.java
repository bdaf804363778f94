package io.reachbench.bmv2.diff;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import io.reachbench.bmv2.DifferentialChecker;
import io.reachbench.bmv2.VethPair;
import io.reachbench.controller.TableEntries;
import io.reachbench.net.Address;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.Versions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Generates the traffic of clients, servers and a controller, with faults. Purely random packets would be refused, so the
 * servers answer what the switch really forwarded, and the controller keeps track of its slots.
 */
final class TrafficGenerator {
    private static final int SERVERS = 4;
    private static final int KEYS = 128;
    private static final int MAX_SLOTS = 48;
    private static final int MAX_LANES = 256;
    private static final int MAX_REMEMBERED = 32;

    /** A damaged packet can block a lane or a slot until the next epoch. */
    private static final int MAX_EPOCH_PACKETS = 25_000;

    private static final int[] CLIENT_OPS = {Op.GET, Op.GET, Op.GET, Op.GET, Op.PUT, Op.PUT, Op.PUT, Op.UPDATE, Op.SCAN
    };

    private final ProgramDiff diff;
    private final boolean caches;
    private final boolean reports;
    private final int width;
    private final Random random;
    private final RackAddresses addresses;
    private final List<TokenRange> shares;
    private final Map<ObservedEvent, Long> events = new EnumMap<>(ObservedEvent.class);
    private final Map<Integer, Blob> residents = new HashMap<>();
    private final Map<String, Long> stored = new HashMap<>();
    private final List<Packet> atServers = new ArrayList<>();
    private final List<byte[]> recent = new ArrayList<>();
    private long sent;
    private long lastId;
    private int epoch;
    private int cut;
    private int generation;

    TrafficGenerator(ProgramDiff diff, boolean caches, boolean reports) {
        this.diff = diff;
        this.caches = caches;
        this.reports = reports;
        width = diff.size("VALUE_BYTES");
        random = new Random(diff.seed());
        List<Long> servers =
                IntStream.range(0, SERVERS).mapToObj(i -> host(10 + i)).toList();
        addresses = new RackAddresses(VethPair.SWITCH, Address.NONE, host(3), servers);
        shares = IntStream.range(0, SERVERS)
                .mapToObj(PartitionLayout.hash(SERVERS)::share)
                .toList();
        for (ObservedEvent event : ObservedEvent.values()) {
            events.put(event, 0L);
        }
    }

    /** A cut that is never new, which every program answers and which changes nothing. */
    byte[] fence() {
        return FrameBuilder.wrap(addresses.controller(), start(Op.CUT), random);
    }

    Map<ObservedEvent, Long> run(DifferentialChecker switches, BooleanSupplier interrupted) {
        long epochPackets = Math.min(MAX_EPOCH_PACKETS, (diff.packets() + 1) / 2);
        while (sent < diff.packets()) {
            openEpoch(switches);
            long end = Math.min(diff.packets(), sent + epochPackets);
            sendUntil(end - epochPackets / 200, switches, interrupted);
            switches.apply(TableEntries.closing(epoch));
            sendUntil(end, switches, interrupted);
        }
        return events;
    }

    private void openEpoch(DifferentialChecker switches) {
        switches.flush();
        // The highest epochs exercise the top bits of a version.
        epoch = epoch == 0 ? 1 : random.nextInt(2, Versions.MAX_EPOCH);
        TableEntries.opening(epoch, addresses, shares, reports).forEach(switches::apply);
        residents.clear();
        stored.clear();
        cut = 0;
        count(ObservedEvent.EPOCH);
    }

    private void sendUntil(long end, DifferentialChecker switches, BooleanSupplier interrupted) {
        while (sent < end) {
            if (interrupted.getAsBoolean()) {
                throw new RunFailedException("interrupted after " + sent + " packets");
            }
            int percent = random.nextInt(100);
            if (percent < 12 && !recent.isEmpty()) {
                byte[] earlier = recent.get(random.nextInt(recent.size()));
                count(percent < 4 ? ObservedEvent.REPEATED : ObservedEvent.DAMAGED);
                send(switches, percent < 4 ? earlier : FrameBuilder.damage(earlier, random));
            } else if (percent < 20) {
                control(switches);
            } else if (percent < 55 && !atServers.isEmpty()) {
                reply(switches, atServers.remove(random.nextInt(atServers.size())));
            } else {
                request(switches);
            }
        }
    }

    private void request(DifferentialChecker switches) {
        int op = CLIENT_OPS[random.nextInt(CLIENT_OPS.length)];
        Blob key = key();
        long high = KeyDigest.high(key.array(), key.length());
        Packet packet = start(op)
                .lane(index(diff.size("LANES"), MAX_LANES))
                .digest(high, KeyDigest.low(key.array(), key.length()))
                .token(oneIn(8) ? boundary() : high);
        finish(packet, new Bytes().set(key.array()), op == Op.PUT);
        send(switches, host(100 + random.nextInt(8)), packet).ifPresent(out -> {
            cut = out.snapshot();
            if (!out.has(Packet.REPLY)) {
                count(ObservedEvent.FORWARDED);
                if (out.has(Packet.DIRTY)) {
                    count(ObservedEvent.ATTACHED);
                }
                remember(atServers, out);
            } else if (op == Op.PUT) {
                count(ObservedEvent.ABSORBED);
            } else {
                count(out.has(Packet.DIRTY) ? ObservedEvent.DIRTY_HIT : ObservedEvent.FILLED_HIT);
            }
        });
    }

    private void reply(DifferentialChecker switches, Packet request) {
        Bytes key = request.copyKey(new Bytes());
        long version = stored.merge(key.toString(), request.version(), Math::max);
        if (request.op() == Op.UPDATE) {
            version |= 1;
            stored.put(key.toString(), version);
        }
        boolean withRecord = request.op() == Op.GET || request.has(Packet.WITH_RECORD) || oneIn(8);
        Packet packet = new Packet().startReply(request).version(oneIn(16) ? version + random.nextInt(-2, 3) : version);
        packet.flag((withRecord ? Packet.WITH_RECORD : 0) | (oneIn(32) ? Packet.FAILED : 0));
        finish(packet, key, withRecord);
        send(switches, addresses.servers().get(random.nextInt(SERVERS)), packet)
                .ifPresent(out -> count(ObservedEvent.REPLIED));
    }

    private void control(DifferentialChecker switches) {
        int slot = index(diff.size("SLOTS"), MAX_SLOTS);
        switch (random.nextInt(16)) {
            case 0 -> {
                Packet packet = start(Op.CUT).snapshot(cut + random.nextInt(-1, 3));
                ask(switches, packet).ifPresent(out -> count(ObservedEvent.CUT));
            }
            case 1, 2, 3 -> {
                Packet packet = start(Op.FREQUENCY).lane(slot).token(frequency());
                ask(switches, packet).ifPresent(out -> count(ObservedEvent.FREQUENCY));
            }
            case 4, 5 -> evict(switches, slot);
            case 6, 7, 8, 9, 10 -> admit(switches, slot);
            default -> {
                Optional<Long> atCut =
                        ask(switches, start(Op.READ_CUT).lane(slot)).map(Packet::version);
                // An eviction for a past generation shows what the slot holds now.
                Optional<Long> now = ask(switches, start(Op.EVICT).lane(slot)).map(Packet::version);
                if (atCut.isPresent() && now.isPresent() && !atCut.equals(now)) {
                    count(ObservedEvent.SHADOW);
                }
            }
        }
    }

    private void admit(DifferentialChecker switches, int slot) {
        Blob key = key();
        if (residents.containsKey(slot) || residents.containsValue(key) || slot == diff.size("SLOTS")) {
            return;
        }
        Packet reset = start(Op.RESET).lane(slot).generation(++generation).token(frequency());
        ask(switches, reset).ifPresent(out -> count(ObservedEvent.RESET));
        if (caches) {
            residents.put(slot, key);
            switches.apply(TableEntries.add(key, slot, Blob.EMPTY));
            count(ObservedEvent.ENTRY_CHANGED);
        }
    }

    /** Half the time the entry stays for now, so that requests meet a slot that is being evicted. */
    private void evict(DifferentialChecker switches, int slot) {
        ask(switches, start(Op.EVICT).lane(slot).generation(generation))
                .filter(out -> out.version() != 0)
                .ifPresent(out -> count(ObservedEvent.EVICTED));
        Blob key = oneIn(2) ? residents.remove(slot) : null;
        if (key != null) {
            switches.apply(TableEntries.remove(key));
            count(ObservedEvent.ENTRY_CHANGED);
        }
    }

    private Packet start(int op) {
        return new Packet().start(op, width).epoch(epoch).id(++lastId);
    }

    /** Adds the key and perhaps a record: one that fits a slot, a deletion, or one that must stay on the server. */
    private void finish(Packet packet, Bytes key, boolean withRecord) {
        byte[] value = new byte[oneIn(4) ? width : random.nextInt(width + 1)];
        random.nextBytes(value);
        if (!withRecord || oneIn(10)) {
            packet.key(key);
        } else if (oneIn(10)) {
            packet.shape(oneIn(2) ? RecordShape.BARE : RecordShape.FIELDS)
                    .key(key)
                    .body(value, 0, value.length);
        } else {
            packet.shape(RecordShape.BARE).inline(value, 0, value.length).key(key);
        }
    }

    private Optional<Packet> ask(DifferentialChecker switches, Packet packet) {
        return send(switches, addresses.controller(), packet);
    }

    private Optional<Packet> send(DifferentialChecker switches, long from, Packet packet) {
        if (sent == diff.packets()) {
            return Optional.empty();
        } else if (oneIn(100)) {
            List<Long> anyone =
                    List.of(addresses.controller(), addresses.servers().get(0), host(100), from + 1);
            count(ObservedEvent.DAMAGED);
            send(switches, FrameBuilder.wrap(anyone.get(random.nextInt(anyone.size())), packet, random));
            return Optional.empty();
        }
        byte[] frame = FrameBuilder.wrap(from, packet, random);
        remember(recent, frame);
        return send(switches, frame);
    }

    /** Returns what became of the packet itself. */
    private Optional<Packet> send(DifferentialChecker switches, byte[] frame) {
        sent++;
        List<byte[]> outputs = switches.send(frame);
        if (outputs.isEmpty()) {
            count(ObservedEvent.DROPPED);
        }
        List<Packet> packets =
                outputs.stream().flatMap(out -> FrameBuilder.open(out).stream()).toList();
        if (packets.size() > 1 && packets.stream().anyMatch(packet -> packet.op() == Op.HOT)) {
            count(ObservedEvent.REPORTED);
        }
        return packets.stream().filter(packet -> packet.op() != Op.HOT).findFirst();
    }

    private <T> void remember(List<T> list, T item) {
        list.add(item);
        if (list.size() > MAX_REMEMBERED) {
            list.remove(0);
        }
    }

    private Blob key() {
        return Blob.of(Bytes.of("key" + (int) (KEYS * Math.pow(random.nextDouble(), 3))));
    }

    /** One of at most {@code most} indexes spread down from the last, or now and then the first that is too high. */
    private int index(int size, int most) {
        int used = Math.min(size, most);
        return oneIn(200) ? size : size - 1 - random.nextInt(used) * (size / used);
    }

    private long boundary() {
        TokenRange share = shares.get(random.nextInt(SERVERS));
        return oneIn(2) ? share.firstToken() : share.lastToken();
    }

    /** Mostly low, so that the report threshold lets reports through, and sometimes where a count saturates. */
    private int frequency() {
        return oneIn(8) ? 255 - random.nextInt(3) : random.nextInt(8);
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    private void count(ObservedEvent event) {
        events.merge(event, 1L, Long::sum);
    }

    private static long host(int number) {
        return Address.of(Address.ip(VethPair.SWITCH) + number, 40_000 + number);
    }
}
