package io.reachbench.protocol.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class FieldListTest {
    @Property(seed = "1", tries = 200)
    void fieldsComeBackAsWritten(
            @ForAll @Size(max = 8) Map<@AlphaChars @StringLength(max = 255) String, @AlphaChars String> fields) {
        Bytes list = encode(fields);
        assertThat(RecordShape.isValid(RecordShape.FIELDS, list.array(), 0, list.length()))
                .isTrue();
        assertThat(decode(RecordShape.FIELDS, list.array(), 0, list.length())).isEqualTo(fields);
    }

    @Test
    void aBareRecordIsOneNamelessFieldEvenWhenEmpty() {
        assertThat(decode(RecordShape.BARE, new byte[] {'a', 'b'}, 1, 1)).isEqualTo(Map.of("", "b"));
        assertThat(decode(RecordShape.BARE, new byte[0], 0, 0)).isEqualTo(Map.of("", ""));
        assertThat(decode(RecordShape.ABSENT, new byte[0], 0, 0)).isEmpty();
    }

    @Test
    void aDamagedPageIsRefusedOrCanBeReadToItsEnd() {
        Bytes page = new Bytes();
        Bytes record = encode(Map.of("name", "value"));
        ScanPage.start(page, 7);
        ScanPage.append(page, Bytes.of("a"), RecordShape.FIELDS, record.array(), 0, record.length());
        ScanPage.append(page, Bytes.of("b"), RecordShape.BARE, record.array(), 0, 3);
        ScanPage.append(page, Bytes.of("c"), RecordShape.ABSENT, record.array(), 0, 0);
        Random random = new Random(1);
        int fieldsRead = 0;
        int refused = 0;
        for (int i = 0; i < 100_000; i++) {
            byte[] damaged = page.toArray();
            damaged[random.nextInt(damaged.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(8));
            int length = random.nextBoolean() ? damaged.length : random.nextInt(damaged.length);
            if (!ScanPage.isValid(damaged, 0, length)) {
                refused++;
                continue;
            }
            ScanPage cursor = new ScanPage();
            for (cursor.open(damaged, 0, length); cursor.hasRecord(); cursor.advance()) {
                assertThat(cursor.recordOffset() + cursor.recordLength()).isLessThanOrEqualTo(length);
                fieldsRead += decode(cursor.shape(), cursor.array(), cursor.recordOffset(), cursor.recordLength())
                        .size();
            }
        }
        assertThat(refused).isPositive();
        assertThat(fieldsRead).isPositive();
    }

    private static Bytes encode(Map<String, String> fields) {
        Bytes list = new Bytes();
        fields.forEach((name, value) -> FieldList.append(list, name.getBytes(StandardCharsets.UTF_8), Bytes.of(value)));
        return list;
    }

    private static Map<String, String> decode(int shape, byte[] record, int offset, int length) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (FieldList cursor = new FieldList().open(shape, record, offset, length); cursor.next(); ) {
            Bytes value = new Bytes();
            cursor.copyValue(value);
            fields.put(cursor.copyName(new Bytes()).toString(), value.toString());
        }
        return fields;
    }
}
