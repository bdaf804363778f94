package io.reachbench.harness.ycsb;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.client.measure.LatencyKey;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TimeSeriesTest {
    private final TimeSeries steps = new TimeSeries(10);

    @Test
    void stepsGrowWhenTheRunOutlastsThem() {
        steps.accept(LatencyKey.ALL.get(0), 9, 100);
        steps.accept(LatencyKey.ALL.get(1), 0, 200);
        steps.accept(LatencyKey.ALL.get(0), 10, 600);
        steps.accept(LatencyKey.ALL.get(0), 35, 7);
        assertThat(means()).isEqualTo(Map.of(0L, 150.0, 10L, 600.0, 30L, 7.0));
        long late = 10L * TimeSeries.MAX_STEPS;
        steps.accept(LatencyKey.ALL.get(0), late, 1);
        assertThat(means()).isEqualTo(Map.of(0L, 300.0, 20L, 7.0, late, 1.0));
    }

    private Map<Long, Double> means() {
        Map<Long, Double> means = new HashMap<>();
        steps.forEach(series -> true, means::put);
        return means;
    }
}
