package io.reachbench.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings.Wal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Engine} that keeps its entries must do. The model holds hex, which sorts as unsigned bytes do. */
public abstract class EngineContract {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] KEY_BYTES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};

    @TempDir
    protected Path directory;

    /** Settings that select the engine. Small buffers make the tests reach more of it. */
    protected abstract Settings settings();

    protected boolean survivesRestart() {
        return true;
    }

    protected static EngineProvider.Factory configure(Settings settings) {
        return Engines.named(settings).configure(settings, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 50, 3000})
    void agreesWithASortedMap(int stepsPerCommit) {
        Random random = new Random(stepsPerCommit);
        NavigableMap<String, String> model = new TreeMap<>();
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            Bytes value = new Bytes();
            for (int step = 0; step < 10_000; step++) {
                String key = randomKey(random);
                if (random.nextBoolean()) {
                    put(engine, model, key, randomValue(random, random.nextInt(100) == 0 ? 20_000 : 300));
                } else {
                    assertThat(engine.get(bytes(key), value) ? hex(value) : null)
                            .as("step %d", step)
                            .isEqualTo(model.get(key));
                }
                if (random.nextInt(stepsPerCommit) == 0) {
                    engine.commit();
                }
                if (random.nextInt(stepsPerCommit * 3) == 0) {
                    assertScan(engine::scan, model, randomKey(random), 1 + random.nextInt(20));
                }
            }
            assertScan(engine::scan, model, "", Integer.MAX_VALUE);
        }
    }

    @Test
    void aSnapshotHasTheUncommittedPutsBeforeItAndNoneAfter() {
        NavigableMap<String, String> model = new TreeMap<>();
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            put(engine, model, "01", "aa");
            engine.commit();
            put(engine, model, "03", "bb");
            NavigableMap<String, String> before = new TreeMap<>(model);
            try (Engine.Snapshot snapshot = engine.snapshot()) {
                put(engine, model, "01", "cc");
                put(engine, model, "02", "dd");
                engine.sync();
                assertScan(snapshot::scan, before, "", 10);
                assertScan(snapshot::scan, before, "02", 10);
                assertScan(engine::scan, model, "", 10);
            }
        }
    }

    @Test
    void holdsEmptyValuesAndValuesBeyondAMegabyte() {
        NavigableMap<String, String> model = new TreeMap<>();
        byte[] large = new byte[(1 << 20) + 64];
        new Random(1).nextBytes(large);
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            for (int i = 0; i < 5; i++) {
                put(engine, model, "ff".repeat(250 + i), HEX.formatHex(large));
            }
            put(engine, model, "00", "");
            assertHolds(engine, model);
        }
    }

    @ParameterizedTest
    @EnumSource(Wal.class)
    void closingLosesNothing(Wal wal) {
        assumeTrue(survivesRestart(), "this engine keeps nothing on disk");
        Random random = new Random(2);
        NavigableMap<String, String> model = new TreeMap<>();
        for (int restart = 0; restart < 3; restart++) {
            try (EngineProvider.Factory factory = configure(settings().with("wal", wal.name()));
                    Engine engine = factory.open(directory)) {
                assertHolds(engine, model);
                put(engine, model, randomKey(random), randomValue(random, 100_000));
                engine.commit();
                put(engine, model, randomKey(random), randomValue(random, 100));
            }
        }
    }

    @Test
    void enginesOfOneFactoryAreIndependent() {
        try (EngineProvider.Factory factory = configure(settings());
                Engine first = factory.open(directory.resolve("first"));
                Engine second = factory.open(directory.resolve("second"))) {
            first.put(Bytes.of("key"), Bytes.of("value"));
            first.sync();
            assertThat(second.get(Bytes.of("key"), new Bytes())).isFalse();
        }
    }

    private static void assertHolds(Engine engine, NavigableMap<String, String> model) {
        Bytes value = new Bytes();
        model.forEach((key, expected) -> {
            assertThat(engine.get(bytes(key), value)).isTrue();
            assertThat(hex(value)).isEqualTo(expected);
        });
        assertScan(engine::scan, model, "", Integer.MAX_VALUE);
    }

    private static void assertScan(
            BiConsumer<Bytes, Engine.Visitor> scan, NavigableMap<String, String> model, String from, int limit) {
        List<String> seen = new ArrayList<>();
        scan.accept(bytes(from), (key, value) -> seen.add(hex(key) + "=" + hex(value)) && seen.size() < limit);
        assertThat(seen)
                .isEqualTo(model.tailMap(from).entrySet().stream()
                        .limit(limit)
                        .map(Object::toString)
                        .toList());
    }

    /** Spoils the arguments afterwards, as a caller that reuses them does. */
    private static void put(Engine engine, NavigableMap<String, String> model, String key, String value) {
        Bytes keyBytes = bytes(key);
        Bytes valueBytes = bytes(value);
        engine.put(keyBytes, valueBytes);
        keyBytes.array()[0]++;
        valueBytes.array()[0]++;
        model.put(key, value);
    }

    private static String randomKey(Random random) {
        byte[] key = new byte[1 + random.nextInt(5)];
        for (int i = 0; i < key.length; i++) {
            key[i] = KEY_BYTES[random.nextInt(KEY_BYTES.length)];
        }
        return HEX.formatHex(key);
    }

    private static String randomValue(Random random, int maxBytes) {
        byte[] value = new byte[random.nextInt(maxBytes)];
        random.nextBytes(value);
        return HEX.formatHex(value);
    }

    private static Bytes bytes(String hex) {
        return new Bytes().set(HEX.parseHex(hex));
    }

    private static String hex(Bytes bytes) {
        return HEX.formatHex(bytes.array(), 0, bytes.length());
    }
}
