package io.reachbench.harness.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AnalyzerTest {
    private static final Analysis.Rack RACK = new Analysis.Rack(2, 128, 16, 10);

    @Property(tries = 200, seed = "19")
    void theCurvesAreThoseOfPlainSimulationsWhereverTheBlocksEnd(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] keys = IntStream.generate(() -> random.nextInt(1 + random.nextInt(40)))
                .limit(1 + random.nextInt(400))
                .toArray();
        int[] sizes = {1, 2, 7, 20};
        Analysis analysis = analyze(keys, sizes, new Analyzer.Room(1 + random.nextInt(100), 40, 1024));
        assertThat(analysis.sampled()).isFalse();
        Analysis forgetful = analyze(keys, sizes, new Analyzer.Room(1 + random.nextInt(100), 20, 1024));
        assertThat(forgetful.curves().lru()).isEqualTo(analysis.curves().lru());
        for (int i = 0; i < sizes.length; i++) {
            assertThat(analysis.curves().lru().get(i).hitRatio()).isEqualTo(simulate(keys, sizes[i], false));
            assertThat(analysis.curves().optimal().get(i).hitRatio()).isEqualTo(simulate(keys, sizes[i], true));
        }
    }

    private static double simulate(int[] keys, int size, boolean optimal) {
        List<Integer> requests = Arrays.stream(keys).boxed().toList();
        List<Integer> byLastUse = new ArrayList<>();
        int hits = 0;
        for (int now = 0; now < keys.length; now++) {
            List<Integer> future = requests.subList(now, keys.length);
            if (byLastUse.remove(requests.get(now))) {
                hits++;
            } else if (byLastUse.size() == size) {
                byLastUse.remove(
                        optimal
                                ? Collections.max(
                                        byLastUse, Comparator.comparing(future::indexOf, Integer::compareUnsigned))
                                : byLastUse.get(0));
            }
            byLastUse.add(keys[now]);
        }
        return (double) hits / keys.length;
    }

    @Test
    void withTooLittleRoomItSaysThatItSampledAndStaysWithinAPoint() {
        SplittableRandom random = new SplittableRandom(1);
        int[] keys = IntStream.generate(() -> (int) Math.pow(1e7, random.nextDouble()))
                .limit(1_000_000)
                .toArray();
        int[] sizes = {10, 300, 3000};
        Analysis exact = analyze(keys, sizes, new Analyzer.Room(1_000_000, 3000, 1 << 20));
        Analysis sampled = analyze(keys, sizes, new Analyzer.Room(120_000, 60_000, 1 << 16));
        assertThat(List.of(exact.sampled(), sampled.sampled())).containsExactly(false, true);
        assertThat(sampled.curves().lru()).isEqualTo(exact.curves().lru());
        for (int i = 0; i < sizes.length; i++) {
            assertThat(sampled.curves().optimal().get(i).hitRatio())
                    .isCloseTo(exact.curves().optimal().get(i).hitRatio(), within(0.01));
            assertThat(sampled.curves().fixed().get(i).hitRatio())
                    .isCloseTo(exact.curves().fixed().get(i).hitRatio(), within(0.01));
        }
        assertThat(sampled.oneHitShare()).isCloseTo(exact.oneHitShare(), within(0.01));
        assertThat((double) sampled.distinctKeys() / (double) exact.distinctKeys())
                .isCloseTo(1, within(0.04));
        assertThat(exact.skew().exponent()).isCloseTo(1, within(0.05));
    }

    @Test
    void aGainCountsOnlyWhatASlotCouldServe() {
        Analyzer analyzer =
                new Analyzer(RACK, key -> key.length() % 2, true, new int[] {1}, new Analyzer.Room(1000, 10, 1024));
        for (int i = 0; i < 100; i++) {
            analyzer.visit(i < 40 ? Operation.Kind.READ : Operation.Kind.UPDATE, key("hot"), 128);
            analyzer.visit(Operation.Kind.READ, key("large"), 129);
            analyzer.visit(Operation.Kind.READ, key("a key of 17 bytes"), 1);
        }
        Analysis analysis = analyzer.finish("", 0, List.of());
        assertThat(analysis.slotShare()).isEqualTo(1.0 / 3);
        assertThat(analysis.gains())
                .containsExactly(new Analysis.Gain(1, 300.0 / 260, 300.0 / 200, 300.0 / 270, 300.0 / 210));
    }

    private static Bytes key(String text) {
        Bytes key = new Bytes();
        key.set(text.getBytes(StandardCharsets.UTF_8), 0, text.length());
        return key;
    }

    private static Analysis analyze(int[] keys, int[] sizes, Analyzer.Room room) {
        Analyzer analyzer = new Analyzer(RACK, key -> 0, true, sizes, room);
        Arrays.stream(keys).forEach(number -> analyzer.visit(Operation.Kind.READ, key("k" + number), 1));
        return analyzer.finish("", 0, List.of());
    }
}
