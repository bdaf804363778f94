package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.protocol.batch.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;

class StoredFormatsTest {
    /** Written by format 1. Every later release must read it. */
    private static final String ENTRY_OF_FORMAT_1 =
            "01" + "02" + "0003" + "0000000000000004" + "0000000000000005" + "0000000000000006" + "00000002" + "abcd";

    @Test
    void anEntryKeepsItsStoredForm() {
        ClientCall call =
                new ClientCall(99, Frame.BATCH, 3, 4, 5, 6, HexFormat.of().parseHex("abcd"));

        assertThat(HexFormat.of()
                        .formatHex(new LogEntry(List.of(call)).getContent().toByteArray()))
                .isEqualTo(ENTRY_OF_FORMAT_1);
        assertThat(LogEntry.parse(ByteString.fromHex(ENTRY_OF_FORMAT_1)))
                .singleElement()
                .usingRecursiveComparison()
                .ignoringFields("from")
                .isEqualTo(call);
    }

    @Property(tries = 500, seed = "1")
    void aDamagedEntryIsReadWithinItsBytesOrRefused(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] whole = HexFormat.of().parseHex(ENTRY_OF_FORMAT_1);
        whole[random.nextInt(whole.length)] = (byte) random.nextInt();
        byte[] damaged = Arrays.copyOf(whole, whole.length + random.nextInt(-3, 3));
        try {
            List<ClientCall> calls = LogEntry.parse(ByteString.copyFrom(damaged));
            assertThat(new LogEntry(calls).getContent().toByteArray()).isEqualTo(damaged);
        } catch (RunFailedException e) {
            assertThat(e).hasMessageContaining("a log entry is");
        }
    }

    @Test
    void openingASessionHasAnEntryToItself() {
        PendingCalls backlog = new PendingCalls(new Counters());
        for (int kind : List.of(Frame.BATCH, Frame.BATCH, Frame.OPEN, Frame.OPEN, Frame.BATCH)) {
            backlog.add(new ClientCall(1, kind, 0, 0, 0, 0, new byte[0]));
        }

        assertThat(Stream.generate(() -> LogEntry.nextCalls(backlog).size()).limit(4))
                .containsExactly(2, 1, 1, 1);
    }

    @Property(tries = 60, seed = "2")
    void aSnapshotIsReadWholeOrNotAtAll(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Path file = Files.createTempFile("group", ".snapshot");
        try {
            Bytes page = new Bytes();
            SnapshotFile.append(page, Bytes.of("a"), Bytes.of("first"));
            SnapshotFile.append(page, Bytes.of("b"), new Bytes());
            try (SnapshotFile.Writer out = new SnapshotFile.Writer(file)) {
                out.write(page);
                out.finish();
            }
            List<String> read = new ArrayList<>();
            SnapshotFile.read(file, (key, value) -> read.add(key + "=" + value));
            assertThat(read).containsExactly("a=first", "b=");

            byte[] bytes = Files.readAllBytes(file);
            int at = random.nextInt(bytes.length);
            bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
            Files.write(file, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, at));
            read.clear();
            assertThatThrownBy(() -> SnapshotFile.read(file, (key, value) -> read.add("" + key)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(file.toString());
            assertThat(read).isEmpty();
        } finally {
            Files.delete(file);
        }
    }
}
