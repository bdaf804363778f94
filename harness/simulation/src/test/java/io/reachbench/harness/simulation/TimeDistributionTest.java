package io.reachbench.harness.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeDistributionTest {
    @Test
    void aFewDrawsStandForAllTheSamplesAlthoughThoseDrift() {
        TimesBySize times = new TimesBySize();
        IntStream.range(0, 10_000).forEach(i -> times.add(256, 1000 + i));

        assertThat(meanOf(100, times, 1)).isCloseTo(6000, withinPercentage(2));
    }

    @Test
    void rareStallsComeAsOftenAsTheyWereMeasuredWhateverTheSeed() {
        TimesBySize times = new TimesBySize();
        SplittableRandom random = new SplittableRandom(1);
        IntStream.range(0, 600).forEach(i -> times.add(256, random.nextInt(30) == 0 ? 1_000_000 : 1000));
        double mean = times.totalNanos() / 600.0;

        for (long seed = 0; seed < 50; seed++) {
            assertThat(meanOf(600, times, seed)).isCloseTo(mean, withinPercentage(0.001));
            assertThat(meanOf(400, times, seed)).isCloseTo(mean, withinPercentage(15));
        }
    }

    @Test
    void aSizeWithoutSamplesFollowsTheLineThroughTheOthers() {
        TimesBySize times = new TimesBySize();
        times.add(1, 10_100);
        times.add(100, 20_000);
        IntToDoubleFunction draws = new TimeDistribution(times).draws(new SplittableRandom(1));

        assertThat(IntStream.of(1, 8, 100, 1000).mapToLong(size -> Math.round(draws.applyAsDouble(size))))
                .containsExactly(10_100L, 10_800L, 20_000L, 110_000L);
    }

    private static double meanOf(int count, TimesBySize times, long seed) {
        IntToDoubleFunction draws = new TimeDistribution(times).draws(new SplittableRandom(seed));
        return IntStream.range(0, count)
                .mapToDouble(i -> draws.applyAsDouble(256))
                .average()
                .orElseThrow();
    }
}
