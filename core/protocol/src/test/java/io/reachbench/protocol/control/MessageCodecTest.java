package io.reachbench.protocol.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.PartitionLayout;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
    private static final Blob KEY = Blob.of(Bytes.of("k".repeat(250)));
    private static final SlotRecord LARGEST = new SlotRecord(KEY, 8, false, Blob.of(new byte[256]));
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
    void pagesCoverAListAndEachFitsADatagram() {
        List<SlotRecord> records = Collections.nCopies(7, LARGEST);
        int offset = 0;
        while (offset < records.size()) {
            List<SlotRecord> page = MessageCodec.page(records, offset, SlotRecord.class);
            assertThat(page).isNotEmpty();
            assertThat(MessageCodec.encode(1, new Message.HeldSlots(page))).hasSizeLessThanOrEqualTo(1472);
            offset += page.size();
        }
        assertThat(MessageCodec.page(records, offset, SlotRecord.class)).isEmpty();
        assertThat(MessageCodec.page(records, -1, SlotRecord.class)).isEmpty();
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
