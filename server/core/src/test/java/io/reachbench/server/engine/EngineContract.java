package io.reachbench.server.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings.Wal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Engine} that stores its entries must do. The model holds hex, which sorts as unsigned bytes do. */
public abstract class EngineContract {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] KEY_BYTES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};
    private static final String CONTENDED_KEY = "55";
    private static final int SHARED_STEPS = 2000;

    @TempDir
    protected Path directory;

    /** Settings that select the engine. Small buffers make the tests reach more of it. */
    protected abstract Settings settings();

    /** Settings with which the engine is full after at most 64 MB, if it has a limit. */
    protected Optional<Settings> smallLimit() {
        return Optional.empty();
    }

    /** Whether the engine has {@link Engine#remove}. */
    protected boolean removes() {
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
                if (random.nextInt(6) == 0) {
                    remove(engine, model, key);
                } else if (random.nextBoolean()) {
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
                remove(engine, model, "03");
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
        assumeTrue(Engines.named(settings()).keepsData(), "this engine keeps nothing on disk");
        Random random = new Random(2);
        NavigableMap<String, String> model = new TreeMap<>();
        for (int restart = 0; restart < 3; restart++) {
            try (EngineProvider.Factory factory = configure(settings().with("wal", wal.name()));
                    Engine engine = factory.open(directory)) {
                assertHolds(engine, model);
                put(engine, model, randomKey(random), randomValue(random, 100_000));
                engine.commit();
                put(engine, model, randomKey(random), randomValue(random, 100));
                put(engine, model, randomKey(random), randomValue(random, 100));
                remove(engine, model, model.firstKey());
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

    @Test
    @Timeout(30)
    void startedCommitsEndInOrderAndSaySo() throws InterruptedException {
        NavigableMap<String, String> model = new TreeMap<>();
        Random random = new Random(3);
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            Semaphore ends = new Semaphore(0);
            long[] tickets = new long[20];
            for (int i = 0; i < tickets.length; i++) {
                put(engine, model, randomKey(random), randomValue(random, 300));
                tickets[i] = engine.startCommit(ends::release);
                assertHolds(engine, model);
            }
            while (!engine.isCommitted(tickets[tickets.length - 1])) {
                ends.acquire();
            }
            assertThat(Arrays.stream(tickets)).allMatch(engine::isCommitted);
            assertHolds(engine, model);
        }
    }

    @Test
    @Timeout(60)
    void sharedHandlesWorkAtOnceAndNeverShowATornValue() throws InterruptedException, ExecutionException {
        int threads = 3;
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            Optional<Engine> first = engine.share();
            assumeTrue(first.isPresent(), "threads take turns on this engine");
            first.get().close();
            List<Callable<Map<String, String>>> writers = new ArrayList<>();
            for (int thread = 1; thread <= threads; thread++) {
                int id = thread;
                writers.add(() -> writeBesideOthers(engine, id));
            }
            NavigableMap<String, String> model = new TreeMap<>();
            for (Future<Map<String, String>> written : pool.invokeAll(writers)) {
                model.putAll(written.get());
            }
            assertThat(engine.counters()).containsEntry("enginePuts", 2L * threads * SHARED_STEPS);
            assertThat(engine.counters().getOrDefault("engineRemovals", 0L))
                    .isEqualTo(removes() ? threads * SHARED_STEPS / 2 : 0);
            put(engine, model, CONTENDED_KEY, "");
            assertHolds(engine, model);
        } finally {
            pool.shutdownNow();
        }
    }

    /** Writes keys of its own, which it returns, and one that all write. Each value repeats one byte. */
    private Map<String, String> writeBesideOthers(Engine engine, int id) throws InterruptedException {
        Random random = new Random(id);
        NavigableMap<String, String> own = new TreeMap<>();
        Semaphore ends = new Semaphore(0);
        Bytes value = new Bytes();
        try (Engine handle = engine.share().orElseThrow()) {
            for (int step = 0; step < SHARED_STEPS; step++) {
                String key = randomKey(random) + HEX.toHexDigits((byte) (id + 1));
                String content = HEX.toHexDigits((byte) step).repeat(random.nextInt(600));
                put(handle, own, key, content);
                handle.put(bytes(CONTENDED_KEY), bytes(content));
                assertThat(handle.get(bytes(key), value) ? hex(value) : null).isEqualTo(content);
                assertThat(handle.get(bytes(CONTENDED_KEY), value) && isWhole(value))
                        .isTrue();
                if (step % 2 == 0) {
                    String removed = Objects.requireNonNullElse(own.ceilingKey(randomKey(random)), key);
                    remove(handle, own, removed);
                    assertThat(handle.get(bytes(removed), value)).isEqualTo(own.containsKey(removed));
                }
                if (step % 100 == 99) {
                    long ticket = handle.startCommit(ends::release);
                    while (!handle.isCommitted(ticket)) {
                        ends.acquire();
                    }
                    int[] left = {50};
                    handle.scan(bytes(key), (found, stored) -> {
                        assertThat(isWhole(stored)).isTrue();
                        return --left[0] > 0;
                    });
                }
            }
        }
        return own;
    }

    private static boolean isWhole(Bytes value) {
        int length = value.length();
        return length == 0 || Arrays.equals(value.array(), 1, length, value.array(), 0, length - 1);
    }

    @Test
    void aFullEngineRefusesNewKeysAndGoesOnServing() {
        assumeTrue(smallLimit().isPresent(), "this engine has no limit");
        Random random = new Random(4);
        NavigableMap<String, String> model = new TreeMap<>();
        try (EngineProvider.Factory factory = configure(smallLimit().orElseThrow());
                Engine engine = factory.open(directory)) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 1 << 16; i++) {
                            put(engine, model, "01" + HEX.toHexDigits(i), randomValue(random, 2048));
                        }
                    })
                    .isInstanceOf(RunFailedException.class)
                    .hasMessageContaining("limit");
            assertThatThrownBy(() -> put(engine, model, model.firstKey(), "00".repeat(1 << 20)))
                    .isInstanceOf(RunFailedException.class);
            engine.commit();
            assertHolds(engine, model);

            for (String key : List.copyOf(model.keySet())) {
                put(engine, model, key, "ab".repeat(model.getOrDefault(key, "").length() / 2));
            }
            for (int i = 0; i < 1000; i++) {
                put(engine, model, "00" + HEX.toHexDigits(i), "cd".repeat(32));
            }
            assertHolds(engine, model);
        }
    }

    @Test
    void removalsMakeRoomInAFullEngine() {
        assumeTrue(smallLimit().isPresent() && removes(), "this engine has no limit, or cannot remove");
        NavigableMap<String, String> model = new TreeMap<>();
        try (EngineProvider.Factory factory = configure(smallLimit().orElseThrow());
                Engine engine = factory.open(directory)) {
            int fitted = fill(engine, model, "01", 1000);
            int[] sizes = {100, 3000, 1000};
            int refitted = 0;
            for (int round = 0; round < sizes.length; round++) {
                List.copyOf(model.keySet()).forEach(key -> remove(engine, model, key));
                refitted = fill(engine, model, "0" + (round + 2), sizes[round]);
                assertThat((long) refitted * sizes[round]).isGreaterThan(fitted * 1000L / 3);
                assertHolds(engine, model);
            }
            assertThat(refitted).isGreaterThan(fitted * 95 / 100);
        }
    }

    /** Adds keys until the engine is full, and returns how many. */
    private static int fill(Engine engine, NavigableMap<String, String> model, String prefix, int valueBytes) {
        String value = "ab".repeat(valueBytes);
        for (int count = 0; ; count++) {
            try {
                put(engine, model, prefix + HEX.toHexDigits(count), value);
            } catch (RunFailedException full) {
                return count;
            }
        }
    }

    @Test
    void aLongRunOfRemovalsKeepsItsPlaceAmongThePuts() {
        NavigableMap<String, String> model = new TreeMap<>();
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            for (int i = 0; i < 3000; i++) {
                put(engine, model, "01" + HEX.toHexDigits(i), "aa");
            }
            for (int i = 0; i < 3000; i++) {
                remove(engine, model, "01" + HEX.toHexDigits(i));
                if (i % 7 == 0) {
                    put(engine, model, "01" + HEX.toHexDigits(i), "bb");
                }
            }
            assertHolds(engine, model);
        }
    }

    @Test
    void overlappingSnapshotsNeverChange() {
        Random random = new Random(5);
        NavigableMap<String, String> model = new TreeMap<>();
        List<Map.Entry<Engine.Snapshot, NavigableMap<String, String>>> open = new ArrayList<>();
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            for (int round = 0; round < 40 || !open.isEmpty(); round++) {
                for (int i = random.nextInt(40); i > 0; i--) {
                    String key = HEX.toHexDigits((byte) random.nextInt(30 + round));
                    if (random.nextInt(3) == 0) {
                        remove(engine, model, key);
                    } else {
                        put(engine, model, key, randomValue(random, random.nextInt(50) == 0 ? 40_000 : 300));
                    }
                }
                if (round < 40) {
                    open.add(Map.entry(engine.snapshot(), new TreeMap<>(model)));
                }
                while (open.size() > (round < 40 ? random.nextInt(6) : 0)) {
                    Map.Entry<Engine.Snapshot, NavigableMap<String, String>> taken =
                            open.remove(random.nextInt(open.size()));
                    assertScan(taken.getKey()::scan, taken.getValue(), "", Integer.MAX_VALUE);
                    taken.getKey().close();
                }
            }
            assertHolds(engine, model);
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

    private void remove(Engine engine, NavigableMap<String, String> model, String key) {
        Bytes keyBytes = bytes(key);
        assertThat(engine.remove(keyBytes)).isEqualTo(removes());
        keyBytes.array()[0]++;
        if (removes()) {
            model.remove(key);
        }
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
