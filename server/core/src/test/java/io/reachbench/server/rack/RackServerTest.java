package io.reachbench.server.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.fragment.PartialMessages;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.Fragments;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.Versions;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RackServerTest {
    private static final long SWITCH = 1;
    private static final long CONTROLLER = 3;
    private static final long MILLISECOND = 1_000_000;
    private static final long V = Versions.startOf(1);

    private final SimulatedEngine engine = new SimulatedEngine(true);
    private final List<byte[]> sent = new ArrayList<>();
    private Counters counters;
    private long now;
    private RackServer server = start(Settings.empty(), engine);

    @Test
    void theHighestVersionWinsAndOnlyLateWritesAreRead() {
        put("k", V + 4, "new");
        put("other", V + 6, "x");
        assertThat(count("readsBeforeWrite")).isZero();

        put("k", V + 2, "old");
        server.tick();

        assertThat(lastReply().version()).isEqualTo(V + 4);
        assertThat(get("k")).isEqualTo("new");
        assertThat(count("readsBeforeWrite")).isOne();
    }

    @Test
    void aLateWriteDoesNotRaiseTheDeadEvenAfterARestart() {
        deliver(request(Op.PUT).version(V + 4).shape(RecordShape.ABSENT).key(Bytes.of("k")));
        server.tick();
        engine.restart();
        server = start(Settings.empty(), engine);

        put("k", V + 2, "old");

        assertThat(get("k")).isNull();
    }

    @Test
    void noReplyLeavesBeforeTheBurstsOneCommit() {
        put("k", V + 2, "a");
        deliver(request(Op.GET).key(Bytes.of("k")));
        List<Integer> sentAtCommit = new ArrayList<>();
        engine.beforeNextCommit(() -> sentAtCommit.add(sent.size()));

        server.tick();

        assertThat(sentAtCommit).containsExactly(0);
        assertThat(sent).hasSize(2);
        assertThat(count("commitGroups")).isOne();
    }

    @Test
    void aFailedCommitIsNeverAcknowledgedAndItsCauseIsGiven() {
        engine.beforeNextCommit(() -> {
            throw new RunFailedException("No space left on device");
        });
        put("k", V + 2, "a");
        server.tick();
        assertThat(sent).isEmpty();

        put("k", V + 2, "a");
        server.tick();

        Packet reply = lastReply();
        assertThat(reply.has(Packet.FAILED)).isTrue();
        assertThat(new String(reply.array(), reply.bodyOffset(), reply.bodyLength(), StandardCharsets.UTF_8))
                .isEqualTo("No space left on device");
    }

    @Test
    void aCappedServerQueuesLosesNothingToLateTicksAndSavesNothing() {
        server = start(Settings.empty().with("server.rate", "1000"), engine);
        now = 5000 * MILLISECOND;
        for (int i = 0; i < 20; i++) {
            deliver(request(Op.GET).key(Bytes.of("k")));
        }

        assertThat(server.tick()).isEqualTo(now + MILLISECOND);
        assertThat(sent).hasSize(1);
        now += 10 * MILLISECOND;
        server.tick();
        assertThat(sent).hasSize(11);
        now += 9 * MILLISECOND;
        assertThat(server.tick()).isEqualTo(Node.NEVER);
        assertThat(sent).hasSize(20);
    }

    @Test
    void writeBacksUseTheRateAndAreCountedApart() {
        server = start(Settings.empty().with("server.rate", "1000"), engine);
        byte[] writeBack = MessageCodec.encode(
                1,
                new Message.WriteBack(0, new SlotRecord(Blob.of(Bytes.of("k")), V + 2, RecordShape.BARE, Blob.EMPTY)));
        server.receive(CONTROLLER, writeBack, writeBack.length);
        deliver(request(Op.GET).key(Bytes.of("k")));

        assertThat(server.tick()).isEqualTo(MILLISECOND);
        assertThat(count("writeBacks")).isOne();
        assertThat(count("requests")).isZero();
    }

    @Test
    void malformedAndStrangeDatagramsAreCountedAndDropped() {
        server.receive(SWITCH, new byte[1472], 100);
        deliver(request(Op.PUT)
                .version(V + 2)
                .shape(RecordShape.FIELDS)
                .key(Bytes.of("k"))
                .body(new byte[] {9}, 0, 1));
        deliver(request(Op.GET).key(Bytes.of("\0E")));
        Packet valid = request(Op.GET).key(Bytes.of("k"));
        server.receive(77, valid.array(), valid.length());
        server.tick();

        assertThat(sent).isEmpty();
        assertThat(count("malformed")).isEqualTo(3);
        assertThat(count("fromStrangers")).isOne();
    }

    @Test
    void unfinishedRequestsAreBoundedInSizeAndTime() {
        byte[] value = new byte[1 << 20];
        for (int lane = 0; lane < 40; lane++) {
            Packet packet = request(Op.PUT).lane(lane).shape(RecordShape.BARE).key(Bytes.of("k"));
            List<byte[]> pieces = new ArrayList<>();
            new Fragments()
                    .send(
                            packet,
                            value,
                            0,
                            value.length,
                            0,
                            (to, data, offset, length) -> pieces.add(Arrays.copyOf(data, length)));
            server.receive(SWITCH, pieces.get(0), pieces.get(0).length);
        }
        assertThat(40 - count("abandonedReassemblies")).isLessThanOrEqualTo(PartialMessages.MAX_BYTES / value.length);

        now = server.tick();
        assertThat(now).isEqualTo(PartialMessages.MAX_IDLE_NANOS);
        server.tick();
        assertThat(count("abandonedReassemblies")).isEqualTo(40);
    }

    /** These bytes are on users' disks. */
    @Test
    void theStoredFormNeverChanges() {
        put("k", V + 2, "ab");
        byte[] raise = MessageCodec.encode(1, new Message.RaiseEpoch(7));
        server.receive(CONTROLLER, raise, raise.length);

        Bytes stored = new Bytes();
        engine.get(Bytes.of("k"), stored);
        assertThat(stored.toArray()).asHexString().isEqualTo("0000080000000002" + "01" + "6162");
        engine.get(Bytes.of("\0E\0\0\0\0"), stored);
        assertThat(stored.toArray()).asHexString().isEqualTo("0000000000000007" + "0000000000000000");
    }

    private RackServer start(Settings settings, Engine on) {
        counters = new Counters();
        Environment environment = new Environment(
                (to, data, offset, length) -> sent.add(Arrays.copyOfRange(data, offset, offset + length)),
                () -> now,
                new Random(1),
                counters);
        return new RackServer(
                settings,
                RackDesign.PLAIN,
                new RackAddresses(SWITCH, 2, CONTROLLER, List.of(4L)),
                PartitionLayout.hash(1).share(0),
                on,
                environment);
    }

    private static Packet request(int op) {
        return new Packet().start(op, 128).epoch(1);
    }

    private void put(String key, long version, String text) {
        Bytes value = Bytes.of(text);
        deliver(request(Op.PUT)
                .version(version)
                .shape(RecordShape.BARE)
                .inline(value.array(), 0, value.length())
                .key(Bytes.of(key)));
    }

    private String get(String key) {
        deliver(request(Op.GET).key(Bytes.of(key)));
        server.tick();
        Packet reply = lastReply();
        return reply.shape() == RecordShape.ABSENT
                ? null
                : new String(reply.array(), Packet.HEADER_BYTES, reply.valueLength(), StandardCharsets.UTF_8);
    }

    private void deliver(Packet packet) {
        server.receive(SWITCH, packet.array(), packet.length());
    }

    private Packet lastReply() {
        Packet reply = new Packet();
        byte[] datagram = sent.get(sent.size() - 1);
        assertThat(reply.parse(datagram, datagram.length)).isTrue();
        return reply;
    }

    private long count(String name) {
        return counters.read().get(name);
    }
}
