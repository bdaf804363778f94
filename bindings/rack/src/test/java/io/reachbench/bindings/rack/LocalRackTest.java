package io.reachbench.bindings.rack;

import static io.reachbench.bindings.rack.TestStore.FIELD;
import static io.reachbench.bindings.rack.TestStore.KEYS;
import static io.reachbench.bindings.rack.TestStore.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.metrics.Metrics;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalRackTest {
    @TempDir
    Path directory;

    private Settings settings() {
        return Settings.empty()
                .with("datadir", directory.resolve("data").toString())
                .with("servers", "3")
                .with("cache.size", "100")
                .with("timeout", "250ms")
                .with("retries", "80");
    }

    @Tag("slow")
    @Test
    void writesThroughFarReachSurviveThreeRestartsAndAreReadThroughNoCache() {
        for (int start = 0; start < 4; start++) {
            try (TestStore store = new TestStore(TestStore.binding("farreach"), settings())) {
                // Each start writes less than the one before, so only a higher epoch can make its versions win.
                for (int round = 0; round < 4 - start; round++) {
                    for (int n = 0; n < 200; n++) {
                        assertThat(store.put(key(n), start + "/" + round + "/" + n))
                                .isEqualTo(n < 100);
                    }
                }
                store.write(Kind.UPDATE, key(start), Map.of("extra", "start " + start));
            }
        }
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings())) {
            for (int n = 0; n < 200; n++) {
                assertThat(store.get(key(n))).containsEntry(FIELD, "3/0/" + n);
            }
            assertThat(store.get(key(3))).containsEntry("extra", "start 3");
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "farreach, hash, auto",
        "farreach, range, auto",
        "farreach, hash, nio",
        "pegasus, range, auto",
        "orbitcache, hash, auto"
    })
    void agreesWithASortedModel(String binding, String partition, String transport) {
        Settings settings = settings().with("partition", partition).with("transport", transport);
        NavigableMap<String, Map<String, String>> model = new TreeMap<>();
        Random random = new Random(1);
        try (TestStore store = new TestStore(TestStore.binding(binding), settings)) {
            for (int i = 0; i < 3000; i++) {
                String key = key(random.nextInt(KEYS));
                String value = i + "x".repeat(random.nextInt(random.nextInt(4) == 0 ? 5000 : 120));
                switch (random.nextInt(6)) {
                    case 0 -> {
                        store.write(Kind.DELETE, key, Map.of());
                        model.remove(key);
                    }
                    case 1 -> {
                        store.write(Kind.UPDATE, key, Map.of("f" + i % 3, value));
                        model.computeIfAbsent(key, unused -> new TreeMap<>()).put("f" + i % 3, value);
                    }
                    case 2, 3 -> {
                        store.put(key, value);
                        model.put(key, new TreeMap<>(Map.of(FIELD, value)));
                    }
                    default -> assertThat(store.get(key)).isEqualTo(model.get(key));
                }
                if (i % 10 == 0) {
                    int limit = 1 + random.nextInt(i % 100 == 0 ? 2 * KEYS : 30);
                    assertThat(store.scan(key, limit))
                            .isEqualTo(model.tailMap(key).entrySet().stream()
                                    .limit(limit)
                                    .toList());
                }
            }
        }
        // No slot is dirty now, so these are answered by the servers alone.
        try (TestStore store = new TestStore(TestStore.binding("farreach"), settings)) {
            for (int i = 0; i < 100; i++) {
                String from =
                        i < 3 ? List.of("", "a", "z").get(i) : key(random.nextInt(KEYS)) + (i % 2 == 0 ? "" : "+");
                int limit = i % 10 == 0 ? 2 * KEYS : 1 + random.nextInt(60);
                assertThat(store.scan(from, limit))
                        .isEqualTo(model.tailMap(from).entrySet().stream()
                                .limit(limit)
                                .toList());
            }
        }
    }

    @Test
    void aValueGrowsToAMebibyteAndShrinksBackIntoItsSlot() {
        try (TestStore store = new TestStore(TestStore.binding("farreach"), settings())) {
            for (int size : new int[] {128, 129, 0, 1 << 20, 5, 1300, 128}) {
                String value = new Random(size)
                        .ints(size, 'a', 'z')
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
                assertThat(store.put(key(0), value)).isEqualTo(size <= 128);
                assertThat(value.equals(store.get(key(0)).get(FIELD)))
                        .as("%d bytes", size)
                        .isTrue();
                assertThat(store.read(key(0)).cacheHit()).isEqualTo(size <= 128);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"netcache", "farreach", "orbitcache"})
    void aWideSlotFollowsARecordOfTenFieldsThroughItsUpdates(String binding) {
        Map<String, String> record = new TreeMap<>();
        IntStream.range(0, 10).forEach(field -> record.put("field" + field, "x".repeat(100)));
        try (TestStore store =
                new TestStore(TestStore.binding(binding), settings().with("cache.valuebytes", "1096"))) {
            store.write(Kind.INSERT, key(0), record);
            assertThat(store.get(key(0))).isEqualTo(record);
            for (int update = 0; update < 3; update++) {
                record.put("field3", ("" + update).repeat(100));
                store.write(Kind.UPDATE, key(0), Map.of("field3", record.get("field3")));

                assertThat(store.read(key(0)).cacheHit()).isTrue();
                assertThat(store.get(key(0))).isEqualTo(record);
            }
        }
    }

    @Test
    void theWidestSlotIsWrittenBackUnderTheLongestKey() {
        String value = "v".repeat(Packet.MAX_INLINE_BYTES);
        SlotRecord largest = new SlotRecord(
                Blob.of(new Bytes().set("k".repeat(Packet.MAX_KEY_BYTES).getBytes(StandardCharsets.UTF_8))),
                Long.MAX_VALUE,
                RecordShape.BARE,
                Blob.of(Bytes.of(value)));
        assertThat(MessageCodec.page(List.of(largest), 0)).hasSize(1);

        try (TestStore store = new TestStore(
                TestStore.binding("farreach"), settings().with("cache.valuebytes", "" + value.length()))) {
            assertThat(store.put(key(0), value)).isTrue();
        }
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings())) {
            assertThat(store.get(key(0))).containsEntry(FIELD, value);
        }
    }

    @Test
    void pegasusBringsValuesOfAnySizeHomeWhenItStops() {
        List<String> values =
                Stream.of(0, 5, 1024, 1025, 300_000).map("v"::repeat).toList();
        try (TestStore store = new TestStore(TestStore.binding("pegasus"), settings())) {
            IntStream.range(0, 30).forEach(n -> store.put(key(n), values.get(n % values.size())));
            assertThat(store.deployment.roles().stream()
                            .mapToLong(role -> Metrics.COPY_REQUESTS.in(role.counters()))
                            .sum())
                    .isGreaterThan(10);
        }
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings())) {
            IntStream.range(0, 30)
                    .forEach(
                            n -> assertThat(store.get(key(n)).get(FIELD)).hasSameSizeAs(values.get(n % values.size())));
            assertThat(store.scan("", 99)).hasSize(30);
        }
    }

    @Test
    void netCacheWritesThroughAndThenAnswersReads() {
        try (TestStore store = new TestStore(TestStore.binding("netcache"), settings())) {
            assertThat(store.put(key(0), "a")).isFalse();
            assertThat(store.read(key(0)).cacheHit()).isTrue();
            assertThat(store.scan(key(0), 1)).containsExactly(Map.entry(key(0), Map.of(FIELD, "a")));
        }
    }

    @Test
    void tablesAreApartAndWhatTheRackCannotHoldIsRefused() {
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings())) {
            store.put("k", "default");
            store.table = "other";
            store.put("k", "other");
            assertThat(store.scan("", 9)).containsExactly(Map.entry("k", Map.of(FIELD, "other")));
            store.table = "usertable";
            assertThat(store.scan("", 9)).containsExactly(Map.entry("k", Map.of(FIELD, "default")));

            store.put("k".repeat(250), "fits");
            assertThat(store.read("k".repeat(251)).cause()).contains("250");
            assertThat(store.read("").status()).isEqualTo(Status.BAD_REQUEST);
            assertThat(store.write(Kind.INSERT, "k", Map.of(FIELD, "x".repeat(2 << 20)))
                            .cause())
                    .contains("the limit is");
        }
    }

    @Test
    void editingTheP4SourceChangesWhatTheSwitchDoes() throws IOException {
        String source = ProgramLibrary.BUNDLED.source("farreach.p4").orElseThrow();
        Path edited = Files.writeString(
                directory.resolve("short values.p4"),
                source.replace("slots.apply(hdr, pass, true)", "slots.apply(hdr, pass, hdr.kv.value_length < 4)"));

        try (TestStore store = new TestStore(TestStore.binding("farreach"), settings())) {
            assertThat(store.put(key(0), "four")).isTrue();
        }
        try (TestStore store =
                new TestStore(TestStore.binding("farreach"), settings().with("switch.program", edited.toString()))) {
            assertThat(store.put(key(0), "one")).isTrue();
            assertThat(store.put(key(0), "four")).isFalse();
            assertThat(store.get(key(0))).containsEntry(FIELD, "four");
        }
    }

    @Test
    void aBrokenProgramIsNamedBeforeAnyDataIsTouched() throws IOException {
        Path broken =
                Files.writeString(directory.resolve("broken.p4"), "#include \"headers.p4\"\nconst bit<8> X = nope;");

        assertThatThrownBy(() -> new TestStore(
                        TestStore.binding("farreach"), settings().with("switch.program", broken.toString())))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("broken.p4:2:18");
        assertThat(directory.resolve("data")).doesNotExist();
    }

    @Test
    void aProgramWithoutTheTablesThatTheControllerFillsIsNamed() {
        assertThatThrownBy(() ->
                        new TestStore(TestStore.binding("farreach"), settings().with("switch.program", "nocache.p4")))
                .hasMessageContaining("does not fit the controller")
                .hasMessageContaining("reports");
    }

    @Test
    void dataThatIsInUseOrPartitionedOtherwiseIsRefused() {
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings())) {
            store.put("k", "v");
            assertThatThrownBy(() -> new TestStore(TestStore.binding("nocache"), settings()))
                    .hasMessageContaining("in use");
        }
        assertThatThrownBy(() ->
                        new TestStore(TestStore.binding("nocache"), settings().with("servers", "4")))
                .hasMessageContaining("servers=3");
        assertThatThrownBy(() ->
                        new TestStore(TestStore.binding("nocache"), settings().with("partition", "range")))
                .hasMessageContaining("partition=hash");
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings())) {
            assertThat(store.get("k")).containsEntry(FIELD, "v");
        }
    }
}
