package io.reachbench.client.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceReaderTest {
    private static final List<String> VERBS =
            List.of("get", "gets", "set", "add", "replace", "cas", "append", "prepend", "delete", "incr", "decr");
    private static final List<String> KEY_PARTS =
            List.of("a", "z:9", ",", ",1,2,3,get,0", "é", "\uD83D\uDE00", "q\"q", "x y");

    @TempDir
    Path folder;

    @Property(tries = 150, seed = "4")
    void howeverItWasSavedItReadsTheSame(@ForAll long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        String eol = pick(random, List.of("\n", "\r\n", "\r"));
        String pad = pick(random, List.of("", " ", "\t "));
        boolean quoted = random.nextBoolean();
        boolean marked = random.nextBoolean();
        StringBuilder text = new StringBuilder(marked ? "\uFEFF" : "");
        if (random.nextBoolean()) {
            text.append("Timestamp,key,key_size,value_size,client_id,operation,TTL")
                    .append(eol);
        }
        List<String> expected = new ArrayList<>();
        for (int line = random.nextInt(10) == 0 ? 6000 : 5; line > 0; line--) {
            String key = pick(random, KEY_PARTS) + pick(random, KEY_PARTS) + line;
            String verb = pick(random, VERBS);
            int size = random.nextInt(100_000);
            expected.add(line + " " + key + " " + size + " "
                    + (verb.startsWith("get") ? "READ" : verb.equals("delete") ? "DELETE" : "UPDATE"));
            text.append(Stream.of(line, key, 7, size, 1, random.nextBoolean() ? verb : verb.toUpperCase(Locale.ROOT), 0)
                    .map(field -> quoted ? '"' + field.toString().replace("\"", "\"\"") + '"' : field.toString())
                    .collect(Collectors.joining(pad + "," + pad, "", pad)));
            text.append(
                    line == 1 && random.nextBoolean()
                            ? ""
                            : eol + pick(random, List.of("", "", pad + eol, ",,,,,," + eol)));
        }
        byte[] bytes = text.toString()
                .getBytes(
                        marked
                                ? pick(random, List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE))
                                : UTF_8);
        assertThat(read(pick(random, List.of(bytes, gzip(bytes), Zstd.compress(bytes)))))
                .isEqualTo(expected);
    }

    @Property(tries = 500, seed = "4")
    void damageIsReadOrRefusedButNeverCrashes(@ForAll long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] plain = "0,\"k,1\",3,10,1,get,0\r\n1,k2,2,5,1,set,60\n".getBytes(UTF_8);
        byte[] bytes = pick(random, List.of(plain, plain, gzip(plain), Zstd.compress(plain)));
        bytes[random.nextInt(bytes.length)] =
                (byte) pick(random, List.of(0, (int) ',', (int) '"', 10, random.nextInt(256)))
                        .intValue();
        try {
            assertThat(read(Arrays.copyOf(bytes, 1 + random.nextInt(bytes.length))))
                    .hasSizeLessThan(3);
        } catch (BadInputException e) {
            assertThat(e).hasMessageContaining(".trace");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0,k,1,10,1,get | seven columns",
                "0;k;1;10;1;get;0 | seven columns",
                "0,k,1,10,1,touch,0 | found 'touch'",
                "0,k,1,10,1,get,0,extra | last column but one",
                "0.5,k,1,10,1,get,0 | as the seconds",
                "0,k,1,-1,1,get,0 | as the value bytes",
                "0,k,1,99999999999999999999,1,get,0 | as the value bytes",
                "0,,1,10,1,get,0 | expected a key",
                "time,key,value size,key size,client,op,ttl | the columns are"
            })
    void aBadLineIsNamedWithItsCause(String line, String cause) {
        assertThatThrownBy(() -> read(("0,k,1,10,1,get,0\r\n\r\n" + line).getBytes(UTF_8)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(".trace:3: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, 3", "UTF-16LE, 1", "UTF-16BE, 1"})
    void anotherEncodingIsRefusedAndNotGuessed(Charset charset, int line) {
        String text =
                "time,key (cl\u00e9),key size,value size,client,op,ttl\n0,k,1,10,1,get,0\n0,caf\u00e9,1,10,1,get,0\n";
        assertThatThrownBy(() -> read(text.getBytes(charset)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(".trace:" + line + ": ")
                .hasMessageContaining("save the file as UTF-8");
    }

    @Test
    void aFileThatIsCutShortOrNotATraceIsRefused() throws IOException {
        byte[] text = "0,k,1,10,1,get,0\n".repeat(100).getBytes(UTF_8);
        for (byte[] packed : List.of(gzip(text), Zstd.compress(text))) {
            assertThatThrownBy(() -> read(Arrays.copyOf(packed, packed.length - 3)))
                    .isInstanceOf(BadInputException.class);
        }
        assertThatThrownBy(() -> read("x".repeat(200_000).getBytes(UTF_8)))
                .hasMessageContaining(":1: the line is longer");
        assertThatThrownBy(() -> read("BZh91AY".getBytes(UTF_8))).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> TraceFile.open(folder, true)).hasMessageContaining("not an ordinary file");
        assertThatThrownBy(() -> TraceFile.open(folder.resolve("absent"), true)).hasMessageContaining("no such file");
    }

    @Test
    void joinedMembersAreAllRead() throws IOException {
        byte[] line = "0,k,1,10,1,get,0\n".getBytes(UTF_8);
        for (byte[] member : List.of(gzip(line), Zstd.compress(line))) {
            assertThat(read(ByteBuffer.allocate(2 * member.length)
                            .put(member)
                            .put(member)
                            .array()))
                    .hasSize(2);
        }
        // pzstd starts its files with a skippable frame.
        assertThat(read(HexFormat.of()
                        .parseHex("502a4d180400000000000000" + HexFormat.of().formatHex(Zstd.compress(line)))))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"xz", "bzip2", "lz4-framed"})
    void otherCompressionsAreReadAndACutCopyIsRefused(String format) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (var out = new CompressorStreamFactory().createCompressorOutputStream(format, packed)) {
            out.write("0,k,1,10,1,get,0\n".repeat(100).getBytes(UTF_8));
        }
        assertThat(read(packed.toByteArray())).hasSize(100);
        assertThatThrownBy(() -> read(Arrays.copyOf(packed.toByteArray(), packed.size() - 9)))
                .isInstanceOf(BadInputException.class);
    }

    @Test
    void anArchiveIsNamed() {
        assertThatThrownBy(() -> read(HexFormat.of().parseHex("504b03041400")))
                .hasMessageContaining("it is a zip file; unpack it");
    }

    private static List<String> read(byte[] content) throws IOException {
        Path file = Files.write(Files.createTempFile("reachbench", ".trace"), content);
        List<String> requests = new ArrayList<>();
        try (TraceReader reader = new TraceReader(Settings.empty().with("trace", file.toString()), Long.MAX_VALUE)) {
            while (reader.next()) {
                requests.add(reader.seconds() + " " + reader.key() + " " + reader.valueBytes() + " " + reader.kind());
            }
        } finally {
            Files.delete(file);
        }
        return requests;
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    private static <T> T pick(SplittableRandom random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
