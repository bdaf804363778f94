package io.reachbench.client.rack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.client.request.KeyRequest;
import io.reachbench.client.request.Request;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.RecordShape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PreservedRecordsTest {
    private static final int WIDTH = 256;

    /** A file on a disk of limited size, whose bytes a test can reach. */
    private static final class Disk implements RecordStore {
        ByteBuffer content = ByteBuffer.allocate(0);
        int room = Integer.MAX_VALUE;

        @Override
        public long client() {
            return 1;
        }

        @Override
        public RecordFolder folder() {
            return new RecordFolder(1, "here", "clients");
        }

        @Override
        public ByteBuffer grow(int bytes) throws IOException {
            if (bytes > room) {
                throw new IOException("No space left on device");
            }
            content = ByteBuffer.wrap(Arrays.copyOf(content.array(), bytes));
            return content;
        }
    }

    private final Disk disk = new Disk();
    private final PreservedRecords preserved = new PreservedRecords(disk, WIDTH, 1);

    @Property(tries = 50, seed = "1")
    void keepsEachKeysHighestRecordThatNoSnapshotCovers(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Disk file = new Disk();
        PreservedRecords records = new PreservedRecords(file, WIDTH, 1);
        Map<Blob, SlotRecord> expected = new HashMap<>();
        long covered = 0;
        for (int step = 1; step < 1000; step++) {
            SlotRecord record = record(random, random.nextInt(200), step + random.nextInt(50));
            keep(records, record);
            expected.merge(record.key(), record, (old, later) -> later.version() > old.version() ? later : old);
            covered = random.nextInt(100) == 0 ? Math.max(covered, step - random.nextInt(100)) : covered;
            records.cover(covered);
        }

        long last = covered;
        expected.values().removeIf(record -> record.version() <= last);
        assertThat(records.all()).containsExactlyInAnyOrderElementsOf(expected.values());
        assertThat(RecordLayout.read(file.content)).containsExactlyInAnyOrderElementsOf(expected.values());
        assertThat(records.size()).isEqualTo(expected.size());
    }

    @Property(tries = 200, seed = "2")
    void aWriteThatIsTornInAnyWayLeavesEveryEarlierRecord(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Disk file = new Disk();
        PreservedRecords records = new PreservedRecords(file, WIDTH, 8);
        for (int version = 1; version < 20; version++) {
            keep(records, record(random, random.nextInt(6), version));
            records.cover(version == 10 ? 8 : 0);
        }
        List<SlotRecord> acknowledged = records.all();
        byte[] torn = file.content.array().clone();
        SlotRecord last = record(random, random.nextInt(8), 20);
        keep(records, last);
        for (int i = 0; i < torn.length; i++) {
            torn[i] = random.nextInt(20) > 0 ? file.content.get(i) : torn[i];
        }

        assertThat(RecordLayout.read(ByteBuffer.wrap(torn)))
                .satisfiesAnyOf(
                        found -> assertThat(List.<SlotRecord>copyOf(found))
                                .containsExactlyInAnyOrderElementsOf(acknowledged),
                        found -> assertThat(List.<SlotRecord>copyOf(found))
                                .containsExactlyInAnyOrderElementsOf(records.all()));
    }

    @Property(tries = 200, seed = "3")
    void damageGivesNoRecordThatWasNeverKept(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Disk file = new Disk();
        PreservedRecords records = new PreservedRecords(file, WIDTH, 1);
        List<SlotRecord> kept = new ArrayList<>();
        for (int version = 1; version < 20; version++) {
            kept.add(record(random, random.nextInt(6), version));
            keep(records, kept.get(version - 1));
        }
        for (int i = 0; i < 30; i++) {
            file.content.put(
                    random.nextInt(RecordLayout.HEADER_BYTES, file.content.capacity()), (byte) random.nextInt());
        }

        assertThat(RecordLayout.read(file.content.slice(0, random.nextInt(file.content.capacity()))))
                .isSubsetOf(kept);
    }

    @Test
    void aFullDiskStopsRequestsUntilASnapshotFreesEntries() {
        disk.room = disk.content.capacity();
        keep(preserved, record(new Random(1), 1, 2));
        keep(preserved, record(new Random(1), 2, 4));

        assertThat(preserved.makeRoom()).contains("clients", "No space left");
        assertThat(preserved.needsSnapshot()).isTrue();
        preserved.cover(4);
        assertThat(preserved.makeRoom()).isNull();
    }

    @Test
    void aFileOfALaterReleaseIsRefused() {
        disk.content.putInt(8, 2);

        assertThatThrownBy(() -> RecordLayout.read(disk.content))
                .hasMessageContaining("format 2, from a later release");
    }

    private static SlotRecord record(Random random, int key, long version) {
        boolean deleted = random.nextInt(10) == 0;
        byte[] value = new byte[deleted ? 0 : random.nextInt(WIDTH + 1)];
        random.nextBytes(value);
        return new SlotRecord(
                Blob.of(Bytes.of("k".repeat(key) + key)),
                version,
                deleted ? RecordShape.ABSENT : RecordShape.BARE,
                Blob.of(value));
    }

    private static void keep(PreservedRecords records, SlotRecord record) {
        Request request = new KeyRequest(new OperationCodec(List.of()), new ArrayDeque<>());
        request.key().set(record.key().array());
        request.digestHigh = KeyDigest.high(record.key().array(), record.key().length());
        request.digestLow = KeyDigest.low(record.key().array(), record.key().length());
        assertThat(records.makeRoom()).isNull();
        records.keep(
                request,
                record.version(),
                (record.shape() == RecordShape.ABSENT) ? RecordShape.ABSENT : RecordShape.BARE,
                record.value().array(),
                0,
                record.value().length());
    }
}
