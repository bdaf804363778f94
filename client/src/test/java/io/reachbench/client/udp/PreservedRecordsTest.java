package io.reachbench.client.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.net.control.Blob;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.wire.Shape;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PreservedRecordsTest {
    @Property(tries = 50, seed = "1")
    void keepsEachKeysHighestRecordThatNoSnapshotCovers(@ForAll long seed) {
        Random random = new Random(seed);
        PreservedRecords preserved = new PreservedRecords();
        Map<Blob, SlotRecord> expected = new HashMap<>();
        Request request = new KeyRequest(new OperationCodec(List.of()), new ArrayDeque<>());
        long covered = 0;
        for (int step = 1; step < 1000; step++) {
            int number = random.nextInt(200);
            request.key().set(Bytes.of("key" + number));
            request.digestHigh = number;
            request.digestLow = number % 7;
            boolean deleted = random.nextInt(10) == 0;
            byte[] value = new byte[deleted ? 0 : random.nextInt(1 + step / 4)];
            random.nextBytes(value);
            SlotRecord record =
                    new SlotRecord(Blob.of(request.key()), step + random.nextInt(50), deleted, Blob.of(value));

            preserved.keep(request, record.version(), deleted ? Shape.ABSENT : Shape.BARE, value, 0, value.length);
            expected.merge(record.key(), record, (old, later) -> later.version() > old.version() ? later : old);
            covered = random.nextInt(100) == 0 ? Math.max(covered, step - random.nextInt(100)) : covered;
            preserved.cover(covered);
        }

        long last = covered;
        expected.values().removeIf(record -> record.version() <= last);
        assertThat(preserved.takeAll()).containsExactlyInAnyOrderElementsOf(expected.values());
        assertThat(preserved.size()).isZero();
    }
}
