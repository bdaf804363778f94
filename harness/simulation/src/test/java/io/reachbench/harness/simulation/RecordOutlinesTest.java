package io.reachbench.harness.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.store.StoredRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RecordOutlinesTest {
    @Test
    void eachKeyHasTheOutlineOfItsLastPut() {
        RecordOutlines outlines = new RecordOutlines();
        Map<String, List<Long>> expected = new HashMap<>();
        SplittableRandom random = new SplittableRandom(1);
        Bytes value = new Bytes();
        for (long version = 1; version <= 100_000; version++) {
            String key = "user" + random.nextInt(random.nextBoolean() ? 20 : 60_000);
            List<Long> found = outlines.get(Bytes.of(key), value) ? outlineOf(value) : null;
            assertThat(found).as(key).isEqualTo(expected.get(key));

            StoredRecord.outline(
                    value,
                    version << 30,
                    version % 9 == 0 ? RecordShape.ABSENT : RecordShape.BARE,
                    version % 9 == 0 ? 0 : random.nextInt(300));
            outlines.put(Bytes.of(key), value);
            expected.put(key, outlineOf(value));
        }
    }

    private static List<Long> outlineOf(Bytes value) {
        return List.of(StoredRecord.versionOf(value), (long) StoredRecord.shapeOf(value), (long) value.length());
    }
}
