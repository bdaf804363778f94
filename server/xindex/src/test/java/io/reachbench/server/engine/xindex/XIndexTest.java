package io.reachbench.server.engine.xindex;

import static io.reachbench.server.engine.xindex.KeyShape.bytes;
import static io.reachbench.server.engine.xindex.KeyShape.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The index with no background thread: it is restructured only by its writer, and when a test says so. */
class XIndexTest {
    private final MemoryLimit.Account memory = new MemoryLimit(32 << 20).open();
    private final XIndex index = new XIndex(memory, 0, dropped -> {});

    static void tidy(XIndex index) {
        for (int sweeps = 0; index.sweep(); sweeps++) {
            assertThat(sweeps).as("sweeps that found work").isLessThan(100);
        }
    }

    @ParameterizedTest
    @EnumSource
    void writersAloneKeepBuffersBoundedAndSweepsLeaveModelsThatFit(KeyShape shape) {
        int keys = 150_000;
        for (int i = 0; i < keys; i++) {
            index.put(bytes(shape.keyOrOutlier(i)), new Bytes());
        }
        assertThat(index.root.groups()).allMatch(group -> group.buffered() <= Group.MAX_BUFFERED);
        assertThat(index.counts.byWriters.sum()).isBetween(1L, (long) keys / Group.MAX_BUFFERED);
        assertThat(index.counts.rootRetrainings.sum()).isBetween(1L, 30L);

        tidy(index);
        assertThat(index.root.groups())
                .hasSizeLessThan(keys / 256)
                .allMatch(group -> group.buffered() == 0)
                .allMatch(group -> group.array.meanError <= Restructurer.MAX_ERROR)
                .allMatch(group -> group.array.keys.size() <= Restructurer.MAX_KEYS);
        double rootErrors = Arrays.stream(index.root.trained.model.sections)
                .mapToDouble(section -> section.meanError() * section.pivots.size())
                .sum();
        assertThat(rootErrors / index.root.trained.pivots.length).isLessThan(4);
        Bytes value = new Bytes();
        for (int i = 0; i < keys; i++) {
            assertTrue(index.get(bytes(shape.keyOrOutlier(i)), value));
        }
    }

    @Test
    void readersPassWhileEveryLockIsHeld() throws Exception {
        index.put(bytes("key"), bytes("value"));
        Group group = index.root.groups().get(0);
        Cell cell =
                group.find(group.numberOf(bytes("key").array(), 3), bytes("key").array(), 3);
        List<String> seen = new ArrayList<>();
        synchronized (group.restructuring) {
            synchronized (group) {
                synchronized (index.root) {
                    synchronized (cell) {
                        CompletableFuture.runAsync(() -> {
                                    long time = index.openSnapshot();
                                    seen.add("found " + index.get(bytes("key"), new Bytes()));
                                    index.scan(new Bytes(), time, (key, value) -> seen.add(text(value)));
                                    index.closeSnapshot(time);
                                })
                                .get(30, TimeUnit.SECONDS);
                    }
                }
            }
        }
        assertThat(seen).containsExactly("found true", "value");
    }

    @Test
    void keepsOnlyTheVersionsThatOpenSnapshotsSee() {
        Bytes value = new Bytes();
        value.resize(1000);
        index.put(bytes("key"), value);
        long alone = memory.bytes();
        long time = index.openSnapshot();
        for (int i = 0; i < 100; i++) {
            long brief = index.openSnapshot();
            index.closeSnapshot(brief);
            index.put(bytes("key"), value);
        }
        tidy(index);
        assertThat(memory.bytes()).isBetween(alone + 1000, alone + 1200);
        index.closeSnapshot(time);
        tidy(index);
        assertThat(memory.bytes()).isEqualTo(alone);
    }

    @Test
    void oldVersionsHaveAReserveWhichClosingTheSnapshotRefills() {
        Bytes value = new Bytes();
        value.resize(100_000);
        int[] stored = {0};
        assertThatThrownBy(() -> putFrom(stored, value)).isInstanceOf(RunFailedException.class);
        long time = index.openSnapshot();
        int[] overwritten = {0};
        assertThatThrownBy(() -> putFrom(overwritten, value)).isInstanceOf(RunFailedException.class);
        assertThat(overwritten[0]).isBetween(stored[0] / 16, stored[0] / 14);
        assertThat(memory.bytes()).isLessThanOrEqualTo(32 << 20);

        index.closeSnapshot(time);
        index.openSnapshot();
        index.put(bytes("key" + overwritten[0]), value);
    }

    private void putFrom(int[] next, Bytes value) {
        for (; next[0] < 1000; next[0]++) {
            index.put(bytes("key" + next[0]), value);
        }
    }

    @Test
    void aProjectionKeepsTheOrderOfKeysThatItNeverSaw() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 500; trial++) {
            String prefix = "55".substring(random.nextInt(3));
            Projection projection = Projection.learn(randomKeys(random, prefix, "456", 1 + random.nextInt(5)));
            long[] numbers = Arrays.stream(randomKeys(random, "", "\0" + "34555556" + "7\u00ff", 200))
                    .mapToLong(projection::of)
                    .toArray();
            assertThat(numbers).as("trial %d", trial).isSorted();
        }
    }

    private static Cell[] randomKeys(SplittableRandom random, String prefix, String alphabet, int count) {
        TreeSet<String> keys = new TreeSet<>();
        while (keys.size() < count) {
            StringBuilder key = new StringBuilder(prefix);
            for (int i = random.nextInt(random.nextBoolean() ? 6 : 70); i > 0; i--) {
                key.append(alphabet.charAt(random.nextInt(alphabet.length())));
            }
            keys.add(key.toString());
        }
        return keys.stream().map(XIndexTest::pivot).toArray(Cell[]::new);
    }

    private static Cell pivot(String key) {
        return Cell.pivot(bytes(key).array(), key.length());
    }

    @Test
    void oneLineFitsConsecutiveDecimalKeysExactly() {
        Cell[] cells = new Cell[3000];
        Arrays.setAll(cells, i -> pivot(KeyShape.SEQUENTIAL.key(98_765 + i)));
        assertThat(LearnedArray.train(Keys.of(cells), 1).meanError).isZero();
    }

    /** The rates are (1 - e^(-k/10))^k, for ten bits a key. */
    @ParameterizedTest
    @CsvSource({"1,0.095", "3,0.0174", "7,0.0082"})
    void theFilterErrsAsOftenAsTheorySays(int hashes, double rate) {
        long[] numbers = LongStream.range(0, 4000).map(i -> i * 1000).toArray();
        BloomFilter filter = new BloomFilter(numbers, hashes);
        assertTrue(Arrays.stream(numbers).allMatch(filter::mayContain));
        long wrong = LongStream.range(0, 100_000)
                .filter(i -> filter.mayContain(i * 1000 + 1))
                .count();
        assertThat(wrong / 100_000.0).isBetween(rate * 0.8, rate * 1.2);
    }
}
