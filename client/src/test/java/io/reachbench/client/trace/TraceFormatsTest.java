package io.reachbench.client.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceFormatsTest {
    private static final List<String> META_REQUESTS =
            List.of("READ a~~ 87", "READ bb 0", "READ bb 0", "UPDATE c 5", "DELETE a~~ 0");

    @Property(tries = 200, seed = "19")
    void metasColumnsGoByNameHoweverTheFileWasSaved(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5, 6));
        Collections.shuffle(order, random);
        String separator = List.of(",", ";", "\t").get(random.nextInt(3));
        String end = (random.nextBoolean() ? separator : "") + (random.nextBoolean() ? "\r\n" : "\n");
        String quote = random.nextBoolean() ? "\"" : "";
        StringBuilder text = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
        text.append(random.nextBoolean() ? "Requests of Monday" + separator.repeat(6) + end + end : "");
        for (String row : List.of(
                random.nextBoolean()
                        ? "op_time,key,key_size,op,op_count,size,ttl"
                        : "Op Time,KEY,Key Size,Op,OP_COUNT,Size,TTL",
                "1,a,3,GET,1,87,0",
                "1,bb,2,GET_LEASE,2,0,0",
                "2,c,1,set_lease,1,5,60",
                "2,a,3,Delete,1,0,0")) {
            text.append(order.stream()
                    .map(column -> quote + row.split(",", -1)[column] + quote)
                    .collect(Collectors.joining(separator, "", end)));
            text.append(random.nextInt(4) == 0 ? separator.repeat(6) + end : "");
        }
        assertThat(read(
                        ".csv",
                        text.toString().getBytes(UTF_8),
                        List.of("", "meta", "csv").get(random.nextInt(3))))
                .isEqualTo(META_REQUESTS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "key/a/b | READ a 100, READ b 100",
                "Object ID;Bytes;Method/7;12;put | UPDATE 7 12",
                "size,key/3,\"a,b\" | READ a,b 3",
                "op,size,lbn/2a,512,7/28,512,7 | UPDATE 7 512, READ 7 512",
                "key,size/a,120.0 | READ a 120",
                "key,size/a,1/size,key/2,b | READ a 1, READ b 2"
            })
    void anyTableWithKeysIsATrace(String lines, String requests) throws IOException {
        assertThat(String.join(", ", read(".txt", lines.replace('/', '\n').getBytes(UTF_8), "")))
                .isEqualTo(requests);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "key,op,size/a,get,1/b,get | :3: expected 3 columns",
                "key,op,size/a,get,1,234 | :2: expected 3 columns",
                "key;op;size/a;get;1.234 | :2: expected a whole number as the size",
                "key,op,size/a,touch,1 | :2: expected one of",
                "key,size/1.23457E+15,1 | :2: expected a key that no spreadsheet has rounded",
                "key,size,key/a,1,b | :1: two columns are named key",
                "name,size/a,1 | :1: expected a header with a column named key",
                "key,op,size,op_count/a,get,1,99999999999 | :2: a row may stand for up to"
            })
    void whatIsWrongOrAmbiguousIsRefusedWithItsLine(String lines, String message) {
        assertThatThrownBy(() -> read(".csv", lines.replace('/', '\n').getBytes(UTF_8), ""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aBinaryTraceIsKnownByItsNameAndRefusedWhereItIsCutOrDamaged() throws IOException {
        ByteBuffer records = ByteBuffer.allocate(48).order(ByteOrder.LITTLE_ENDIAN);
        records.putInt(1)
                .putLong(0)
                .putInt(512)
                .putLong(2)
                .putInt(1)
                .putLong(-1)
                .putInt(-1)
                .putLong(-1);
        List<String> requests = List.of("READ 0 512", "READ 18446744073709551615 4294967295");
        assertThat(read(".oracleGeneral.zst", Zstd.compress(records.array()), ""))
                .isEqualTo(requests);
        assertThat(read(".bin", records.array(), "oracleGeneral")).isEqualTo(requests);
        assertThatThrownBy(() -> read(".bin", records.array(), "")).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> read(".oracleGeneral", Arrays.copyOf(records.array(), 41), ""))
                .hasMessageContaining("record 2, at byte 24: the file ends 17 bytes into");
        assertThatThrownBy(() ->
                        read(".oracleGeneral", records.putLong(40, 1L << 60).array(), ""))
                .hasMessageContaining("record 2, at byte 24: the next request's index");
        assertThatThrownBy(() -> read(".bin", records.array(), "lcs"))
                .hasMessageContaining("twitter, meta, oraclegeneral, csv");
    }

    private static List<String> read(String suffix, byte[] content, String format) throws IOException {
        Path file = Files.write(Files.createTempFile("reachbench", suffix), content);
        List<String> requests = new ArrayList<>();
        try (TraceReader reader = new TraceReader(
                Settings.empty().with("trace", file.toString()).with("trace.format", format), Long.MAX_VALUE)) {
            while (reader.next()) {
                requests.add(reader.kind() + " " + reader.key() + " " + reader.valueBytes());
            }
        } finally {
            Files.delete(file);
        }
        return requests;
    }
}
