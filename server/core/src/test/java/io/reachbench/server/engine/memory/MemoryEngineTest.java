package io.reachbench.server.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.EngineContract;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryEngineTest extends EngineContract {
    private final Settings small = settings().with("memory.limit", "2MB");

    @Override
    protected Settings settings() {
        return Settings.empty().with("engine", "memory");
    }

    @Override
    protected Optional<Settings> smallLimit() {
        return Optional.of(small);
    }

    @Test
    void whatOneEngineFreesAnotherCanUseForAnySize() {
        try (EngineProvider.Factory factory = configure(small);
                Engine second = factory.open(directory)) {
            int fitted;
            try (Engine first = factory.open(directory)) {
                first.put(key(0), value(1_900_000));
                assertThatThrownBy(() -> second.put(key(0), value(500_000))).hasMessageContaining("memory.limit=2MB");
                first.put(key(0), value(0));
                fitted = fill(first);
                assertThat(fitted).isGreaterThan(10_000);
                assertThat(first.counters().get("engineMemoryBytes")).isBetween(2_000_000L, 2L << 20);
            }
            assertThat(fill(second)).isGreaterThanOrEqualTo(fitted - 100);
        }
    }

    @Test
    void aSnapshotGivesWayWhenItsOldValuesDoNotFit() {
        try (EngineProvider.Factory factory = configure(small);
                Engine engine = factory.open(directory)) {
            int fitted = fill(engine);
            try (Engine.Snapshot snapshot = engine.snapshot()) {
                assertThatThrownBy(() -> engine.put(key(fitted), value(100))).isInstanceOf(RunFailedException.class);
                int[] seen = {0};
                snapshot.scan(new Bytes(), (key, value) -> ++seen[0] > 0);
                assertThat(seen[0]).isEqualTo(fitted);

                engine.put(key(0), value(100));
                assertThatThrownBy(() -> snapshot.scan(new Bytes(), (key, value) -> true))
                        .hasMessageContaining("the snapshot is gone");
            }
            assertThat(engine.counters()).containsEntry("engineLostSnapshots", 1L);
        }
    }

    @Test
    void theSteadyStateTakesNoMoreMemoryAndMakesNoGarbage() {
        Bytes[] keys = IntStream.range(0, 50_000).mapToObj(i -> key(i)).toArray(Bytes[]::new);
        Bytes value = value(100);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] held = new long[4];
        long allocated = 0;
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            for (int round = 0; round < held.length; round++) {
                Engine.Snapshot snapshot = engine.snapshot();
                long before = threads.getCurrentThreadAllocatedBytes();
                int found = 0;
                for (Bytes key : keys) {
                    engine.put(key, value);
                    found += engine.get(key, value) ? 1 : 0;
                }
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
                snapshot.close();
                held[round] = engine.counters().getOrDefault("engineMemoryBytes", 0L);
                assertThat(found).isEqualTo(keys.length);
            }
        }
        assertThat(held).containsOnly(held[0]);
        assertThat(allocated).isLessThan(keys.length);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void removedEntriesGiveAllTheirMemoryBack(boolean sorted) {
        Random random = new Random(1);
        List<Integer> numbers =
                new ArrayList<>(IntStream.range(0, 60_000).boxed().toList());
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            numbers.forEach(i -> engine.put(key(i), value(random.nextInt(i % 100 == 0 ? 5000 : 200))));
            if (sorted) {
                engine.scan(new Bytes(), (key, value) -> false);
            }
            Collections.shuffle(numbers, random);
            numbers.subList(0, 30_000).forEach(i -> engine.remove(key(i)));
            try (Engine.Snapshot snapshot = engine.snapshot()) {
                numbers.subList(30_000, 60_000).forEach(i -> engine.remove(key(i)));
                if (sorted) {
                    assertThat(count(snapshot::scan)).isEqualTo(30_000);
                }
            }
            // Each of the 16 shards keeps one page of slots.
            assertThat(engine.counters()).containsEntry("engineMemoryBytes", 16L * Pages.PAGE_BYTES);
            assertThat(count(engine::scan)).isZero();
        }
    }

    @Test
    void scatteredRemovalsMakeRoomForEntriesThatAreNoLarger() {
        try (EngineProvider.Factory factory = configure(small);
                Engine engine = factory.open(directory)) {
            int fitted = fill(engine);
            for (int i = 0; i < fitted; i += 2) {
                engine.remove(key(i));
            }
            for (int i = 0; i < fitted; i += 2) {
                engine.put(key(i), value(i % 4 == 0 ? 100 : 20));
            }
            assertThat(count(engine::scan)).isEqualTo(fitted);
        }
    }

    @Test
    void aLostSnapshotSaysSoEvenIfAllItsEntriesAreFreed() {
        try (EngineProvider.Factory factory = configure(small);
                Engine engine = factory.open(directory)) {
            int fitted = fill(engine);
            try (Engine.Snapshot snapshot = engine.snapshot()) {
                IntStream.range(0, fitted).forEach(i -> engine.remove(key(i)));
                assertThatThrownBy(() -> count(snapshot::scan)).hasMessageContaining("the snapshot is gone");
            }
        }
    }

    @Test
    void aScanNeverReadsAnEntryThatAnotherHandleFreedMeanwhile() {
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory);
                Engine other = engine.share().orElseThrow()) {
            IntStream.range(0, 4).forEach(i -> engine.put(key(i), key(i)));
            List<String> seen = new ArrayList<>();
            engine.scan(key(0), (key, value) -> {
                // The new entry takes the place of the removed one.
                other.remove(key(2));
                other.put(key(-1), key(-1));
                return seen.add(value.toString());
            });
            assertThat(seen).containsExactly("user1000000", "user1000001", "user1000003");
        }
    }

    @Test
    void insertsAndRemovalsInTurnTakeNoMoreMemoryAndMakeNoGarbage() {
        Bytes[] keys = IntStream.range(0, 100_000).mapToObj(i -> key(i)).toArray(Bytes[]::new);
        Bytes value = value(100);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (EngineProvider.Factory factory = configure(small);
                Engine engine = factory.open(directory)) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < keys.length; i++) {
                engine.put(keys[i], value);
                engine.remove(keys[Math.floorMod(i - 5000, keys.length)]);
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(keys.length);
            assertThat(count(engine::scan)).isEqualTo(5000);
        }
    }

    private static int count(BiConsumer<Bytes, Engine.Visitor> scan) {
        int[] seen = {0};
        scan.accept(new Bytes(), (key, value) -> ++seen[0] > 0);
        return seen[0];
    }

    @Test
    void aLimitBeyondTheJvmsIsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> configure(settings().with("memory.limit", "30GB")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("-XX:MaxDirectMemorySize=41g");
    }

    /** Returns how many records of 100 bytes fitted. */
    private static int fill(Engine engine) {
        for (int count = 0; ; count++) {
            try {
                engine.put(key(count), value(100));
            } catch (RunFailedException e) {
                return count;
            }
        }
    }

    private static Bytes key(int number) {
        return Bytes.of("user" + (1_000_000 + number));
    }

    private static Bytes value(int length) {
        return new Bytes().set(new byte[length]);
    }
}
