package io.reachbench.bindings.memcached;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.bindings.tcp.TcpOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;

/** A record as one JSON object, with a string for each field. */
final class JsonRecords {
    /** The flag with which YCSB's client marks a value that it has compressed, as it does above 16 KB. */
    private static final int COMPRESSED = 2;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(TcpOptions.MAX_REPLY_BYTES)
                    .build())
            .build();

    private JsonRecords() {}

    static void write(Row row, Bytes into) {
        into.clear();
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) {
                into.append((byte) value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                into.append(bytes, offset, length);
            }
        };
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            for (int i = 0; i < row.fieldCount(); i++) {
                json.writeFieldName(row.name(i));
                json.writeUTF8String(row.value(i).array(), 0, row.value(i).length());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds the wanted fields to the row. Throws if the value is no such object. */
    static void read(ByteBuf value, int flags, Predicate<String> wanted, Row into) throws IOException {
        InputStream stored = new ByteBufInputStream(value);
        try (JsonParser json = JSON.createParser((flags & COMPRESSED) == 0 ? stored : new GZIPInputStream(stored))) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("it is no object");
            }
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                if (json.nextToken() != JsonToken.VALUE_STRING) {
                    throw new IOException("a field is no string");
                }
                if (wanted.test(name)) {
                    into.add(name).set(json.getText().getBytes(UTF_8));
                }
            }
        }
    }
}
