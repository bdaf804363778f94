package io.reachbench.bindings.memcached;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
    @Property(seed = "1", tries = 100)
    void aRecordIsReadAsItWasWritten(@ForAll @Size(max = 5) Map<String, String> fields, @ForAll boolean compressed)
            throws IOException {
        Row row = new Row();
        fields.forEach((name, value) -> row.add(name).set(Bytes.of(value)));
        Bytes json = new Bytes();
        JsonRecords.write(row, json);
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (OutputStream out = compressed ? new GZIPOutputStream(stored) : stored) {
            out.write(json.toArray());
        }
        Row read = new Row();
        JsonRecords.read(Unpooled.wrappedBuffer(stored.toByteArray()), compressed ? 2 : 0, name -> true, read);
        assertThat(IntStream.range(0, read.fieldCount())
                        .boxed()
                        .collect(Collectors.toMap(read::name, i -> read.value(i).toString())))
                .isEqualTo(fields);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "[]", "{\"a\":1}", "{\"a\":\"b\""})
    void anotherProgramsValueIsRefused(String value) {
        assertThatThrownBy(() -> JsonRecords.read(Unpooled.copiedBuffer(value, UTF_8), 0, name -> true, new Row()))
                .isInstanceOf(IOException.class);
    }
}
