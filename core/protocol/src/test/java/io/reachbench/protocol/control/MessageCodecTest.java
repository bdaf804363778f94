package io.reachbench.protocol.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.reachbench.api.Bytes;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import java.lang.management.ManagementFactory;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageCodecTest {
    private static final Blob KEY = Blob.of(Bytes.of("k".repeat(250)));
    private static final SlotRecord LARGEST =
            new SlotRecord(KEY, 8, RecordShape.BARE, Blob.of(new byte[Packet.MAX_INLINE_BYTES]));
    private static final List<Message> SAMPLES = List.of(
            new Message.Done(),
            Message.Refused.because(new IllegalStateException("€".repeat(5000))),
            new Message.ServerState(3, PartitionLayout.hash(4).share(2)),
            new Message.WriteBack(5, LARGEST),
            new Message.Heartbeat(-1, 64, 2, 9, 8, new RecordFolder(3, "node1", "/data/clients")),
            new Message.Lease(
                    1, 2, 3, 4, true, 5, 6, 128, PartitionLayout.hash(2).partitioning()),
            new Message.ChangeTables(
                    1,
                    2,
                    3,
                    List.of(
                            new TableChange.Clear(),
                            new TableChange.Add(
                                    "t", List.of(new TableChange.Field(KEY, Blob.EMPTY)), "a", List.of(KEY), KEY))));

    @Test
    void whatIsEncodedIsDecoded() {
        for (Message message : SAMPLES) {
            byte[] datagram = MessageCodec.encode(-42, message);
            assertThat(MessageCodec.decode(datagram, datagram.length)).isEqualTo(message);
            assertThat(MessageCodec.id(datagram)).isEqualTo(-42);
            assertThat(MessageCodec.decode(datagram, datagram.length - 1)).isNull();
        }
    }

    @Test
    void theBytesAreTagsAndComponentsWithoutNames() {
        assertThat(body(new Message.Done())).isEqualTo("8101");
        assertThat(body(new Message.Refused("no"))).isEqualTo("8202626e6f");
        assertThat(body(new Message.WriteBack(
                        -1, new SlotRecord(Blob.of(Bytes.of("k")), 256, RecordShape.ABSENT, Blob.EMPTY))))
                .isEqualTo("83052084416b1901000040");
        assertThat(body(new Message.ServerState(3, PartitionLayout.hash(1).share(0))))
                .isEqualTo("8304038483000140000020");
        assertThat(body(new Message.ChangeTables(1, 2, 3, List.of(new TableChange.Mirror(9)))))
                .isEqualTo("850c01020381820509");
    }

    @Property(seed = "1", tries = 50)
    void everyKindOfMessageSurvivesEncoding(@ForAll long seed) throws ReflectiveOperationException {
        Random random = new Random(seed);
        for (Class<?> kind : Message.class.getPermittedSubclasses()) {
            Message message = (Message) draw(kind, random);
            byte[] datagram = MessageCodec.encode(seed, message);
            assertThat(MessageCodec.decode(datagram, datagram.length)).isEqualTo(message);
        }
    }

    private static Object draw(Type declared, Random random) throws ReflectiveOperationException {
        if (declared instanceof ParameterizedType list) {
            return Collections.nCopies(random.nextInt(3), draw(list.getActualTypeArguments()[0], random));
        }
        Class<?> type = (Class<?>) declared;
        Object plain = Map.of(
                        long.class,
                        random.nextLong() >> random.nextInt(64),
                        int.class,
                        random.nextInt(1, 500),
                        boolean.class,
                        random.nextBoolean(),
                        String.class,
                        "é€".repeat(random.nextInt(20)),
                        Blob.class,
                        Blob.of(new byte[random.nextInt(40)]),
                        SlotRecord.class,
                        LARGEST,
                        Integer.class,
                        random.nextInt(512),
                        Message.Piece.class,
                        new Message.Piece(
                                KEY, 8, RecordShape.BARE, 5000, 1024, Blob.of(new byte[Message.Piece.MAX_BYTES])))
                .get(type);
        if (plain != null) {
            return plain;
        } else if (type.isEnum()) {
            return type.getEnumConstants()[random.nextInt(type.getEnumConstants().length)];
        } else if (type.isSealed()) {
            return draw(type.getPermittedSubclasses()[random.nextInt(type.getPermittedSubclasses().length)], random);
        }
        List<Object> components = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            components.add(draw(component.getGenericType(), random));
        }
        return type.getConstructors()[0].newInstance(components.toArray());
    }

    @Test
    void noTagChanges() {
        assertThat(byTag(Message.class))
                .isEqualTo(
                        "1 Done, 2 Refused, 3 RaiseEpoch, 4 ServerState, 5 WriteBack, 6 TakeSnapshot, 7 RaiseHorizon, 8 StoreHolder, 9 ReadHolders, 10 Holders, 11 Probe, 12 ChangeTables, 13 SwitchState, 14 ReadCookies, 15 Cookies, 16 Heartbeat, 17 Lease, 18 HandOver, 19 Leave, 20 Hold, 21 Held, 22 ReadHeldSlots, 23 HeldSlots, 24 Challenge, 25 Proof, 26 ReadCachedKeys, 27 CachedKeys, 28 ScanAgain, 29 HolderStates, 30 Replayed, 31 ReadStatus, 32 RoleStatus, 33 ReadCopy, 34 Piece, 35 WriteBackPiece, 36 WantPiece");
        assertThat(byTag(TableChange.class))
                .isEqualTo("1 Clear, 2 Add, 3 Remove, 4 SetDefault, 5 Mirror, 6 AssignLanes, 7 Multicast");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8100", // no such tag
                "81f6", // null as the tag
                "820100", // a component too many
                "8103", // one too few
                "810100", // bytes after the message
                "8202f6", // null as a string
                "82036131", // text as a number
                "8203f93c00", // a fraction as a number
                "82031b0000000100000000", // a long as an int
                "8304038483020140000020", // no such scheme
                "8304038483000040000020", // no servers
                "82027a7fffffff", // 2 GB of text
                "820f815a7fffffff", // 2 GB of bytes
                "820f815a0003d000", // 250 kB of bytes
                "8203c25a0003d000", // a number of 250 kB
                "820f9a7fffffff", // as many elements
                "820f8181818181818181818181818140" // lists within lists
            })
    void malformedBytesAreRefusedWithoutAllocatingWhatTheyClaim(String body) {
        byte[] datagram = HexFormat.of().parseHex("c1" + "00".repeat(8) + body);
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        assertThat(MessageCodec.decode(datagram, datagram.length)).isNull();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThat(MessageCodec.decode(datagram, datagram.length)).isNull();
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 10);
    }

    @Test
    void textThatWasCutWithinACharacterIsStillSent() {
        assertThat(body(new Message.Refused("\uD83D"))).isEqualTo(body(new Message.Refused("?")));
    }

    private static String body(Message message) {
        byte[] datagram = MessageCodec.encode(0, message);
        return HexFormat.of().formatHex(datagram, 9, datagram.length);
    }

    private static String byTag(Class<?> sealed) {
        return Arrays.stream(sealed.getPermittedSubclasses())
                .sorted(Comparator.comparingInt(
                        record -> record.getAnnotation(Tag.class).value()))
                .map(record -> record.getAnnotation(Tag.class).value() + " " + record.getSimpleName())
                .collect(Collectors.joining(", "));
    }

    @Test
    void pagesCoverAListAndEachFitsADatagram() {
        List<SlotRecord> records = Collections.nCopies(7, LARGEST);
        int offset = 0;
        while (offset < records.size()) {
            List<SlotRecord> page = MessageCodec.page(records, offset);
            assertThat(page).isNotEmpty();
            assertThat(MessageCodec.encode(1, new Message.HeldSlots(page))).hasSizeLessThanOrEqualTo(1472);
            offset += page.size();
        }
        assertThat(MessageCodec.page(records, offset)).isEmpty();
        assertThat(MessageCodec.page(records, -1)).isEmpty();
    }

    @Test
    void aDamagedDatagramIsRefusedOrIsAMessageOfItsOwn() {
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 50_000; i++) {
            byte[] datagram = MessageCodec.encode(i, SAMPLES.get(2 + i % (SAMPLES.size() - 2)));
            datagram = random.nextInt(4) == 0 ? Arrays.copyOf(datagram, 1 + random.nextInt(64)) : datagram;
            datagram[random.nextInt(Math.min(datagram.length, 48))] =
                    (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(24));
            Message message = MessageCodec.decode(datagram, datagram.length);
            if (message == null) {
                refused++;
            } else {
                byte[] again = MessageCodec.encode(i, message);
                assertThat(MessageCodec.decode(again, again.length)).isEqualTo(message);
            }
        }
        assertThat(refused).isBetween(1000, 49_000);
    }
}
