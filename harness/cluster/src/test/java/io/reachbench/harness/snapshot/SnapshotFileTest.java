package io.reachbench.harness.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotFileTest {
    private static final List<String> RECORDS = List.of("t a =1", "t b =2 field0=3", "u a", "t c x=");

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void write() {
        file = folder.resolve("saved");
        try (SnapshotWriter writer = new SnapshotWriter(file, note -> {})) {
            writer.taken();
            for (String record : RECORDS) {
                String[] words = record.split(" ", -1);
                Row row = new Row();
                row.key().set(Bytes.of(words[1]));
                Arrays.stream(words, 2, words.length)
                        .map(field -> field.split("=", -1))
                        .forEach(field -> row.add(field[0]).set(Bytes.of(field[1])));
                writer.record(words[0], row);
            }
            writer.ended();
            assertThat(writer.commit()).isEqualTo(RECORDS.size());
        }
    }

    @Test
    void anEarlierSnapshotIsKeptAndNeitherIsForOtherUsers() throws IOException {
        byte[] first = Files.readAllBytes(file);
        write();
        Path kept = folder.resolve("earlier").toFile().listFiles()[0].toPath().resolve("saved");
        assertThat(kept).hasBinaryContent(first);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void whatIsWrittenIsRead() {
        assertThat(read()).isEqualTo(RECORDS);
        assertThat(folder.toFile().list()).containsExactly("saved");
    }

    @Test
    void aFileOfTheFirstFormatKeepsOpening() throws IOException {
        Files.write(
                file,
                HexFormat.of()
                        .parseHex("526561636842656e636820736e617073686f740a000000010000000000000000"
                                + "01000000017402000000016b00000001000000000000000176000000000000000001bb02ed40"));
        assertThat(read()).containsExactly("t k =v");
    }

    @Test
    void theUnnamedFieldIsNotGivenTheNameOfAnother() {
        assertThat(SnapshotContents.survey(file, "f0", () -> false)
                        .dataset()
                        .fieldNames()
                        .get(0))
                .isEqualTo("f0");
        SnapshotContents contents = SnapshotContents.survey(file, "field0", () -> false);
        assertThat(contents.dataset().fieldNames().get(0)).isEmpty();
        assertThat(contents.dataset().table()).isEqualTo("t");
        assertThat(contents.dataset().sampleKeys()).hasSize(3);
    }

    @Test
    void everyTruncationExtensionAndFlippedBitIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(file);
        assertRefused(Arrays.copyOf(whole, whole.length + 1));
        for (int at = 0; at < whole.length; at++) {
            assertRefused(Arrays.copyOf(whole, at));
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                byte[] damaged = whole.clone();
                damaged[at] = (byte) (damaged[at] ^ (1 << bit));
                assertRefused(damaged);
            }
        }
    }

    @Test
    void aSaveThatFailsLeavesTheEarlierSnapshot() {
        try (SnapshotWriter writer = new SnapshotWriter(file, note -> {})) {
            writer.taken();
            assertThatThrownBy(writer::commit).isInstanceOf(RunFailedException.class);
        }
        whatIsWrittenIsRead();
    }

    @Test
    void anotherKindOfFileIsNotReplaced() throws IOException {
        Files.writeString(file, "binding=farreach");
        assertThatThrownBy(() -> new SnapshotWriter(file, note -> {})).hasMessageContaining("is not a snapshot");
    }

    private void assertRefused(byte[] bytes) throws IOException {
        Files.delete(file);
        Files.write(file, bytes);
        assertThatThrownBy(this::read).isInstanceOf(BadInputException.class).hasMessageContaining(file.toString());
    }

    private List<String> read() {
        List<String> records = new ArrayList<>();
        try (SnapshotReader reader = new SnapshotReader(file)) {
            while (reader.next()) {
                StringBuilder text =
                        new StringBuilder(reader.table() + " " + reader.row().key());
                for (int i = 0; i < reader.row().fieldCount(); i++) {
                    text.append(' ')
                            .append(reader.row().name(i))
                            .append('=')
                            .append(reader.row().value(i));
                }
                records.add(text.toString());
            }
        }
        return records;
    }
}
