package io.reachbench.harness.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.DoubleSummaryStatistics;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BurstTimesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 10, 1000})
    void aStallCostsEachRequestTheSameWhateverBurstsTheRunHas(int size) {
        TimesBySize measured = new TimesBySize();
        IntStream.range(0, 99).forEach(i -> measured.add(1000, 2_000_000));
        IntStream.range(0, 99).forEach(i -> measured.add(10, 20_000));
        measured.add(10, 600_020_000);
        IntToDoubleFunction draws = new BurstTimes(measured).draws(new SplittableRandom(size));

        DoubleSummaryStatistics times = IntStream.range(0, 100_000 / size)
                .mapToDouble(i -> draws.applyAsDouble(size))
                .summaryStatistics();

        assertThat(times.getSum()).isCloseTo((double) measured.totalNanos(), withinPercentage(0.1));
        assertThat(times.getMax()).as("the stall stays whole").isGreaterThan(600_000_000);
    }
}
