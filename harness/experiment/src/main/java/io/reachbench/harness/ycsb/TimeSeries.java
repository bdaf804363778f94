package io.reachbench.harness.ycsb;

import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.SampleSink;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The mean latency in each step of time. A run that outlasts the steps makes them twice as long. */
final class TimeSeries implements SampleSink {
    static final int MAX_STEPS = 1 << 17;

    /** For each key, the count and then the sum of each step. */
    private final long[][] totals = new long[LatencyKey.ALL.size()][0];

    private long stepMillis;

    TimeSeries(int stepMillis) {
        this.stepMillis = stepMillis;
    }

    long stepMillis() {
        return stepMillis;
    }

    @Override
    public void accept(LatencyKey key, long endedMillis, long micros) {
        while (endedMillis / stepMillis >= MAX_STEPS) {
            coarsen();
        }
        int at = 2 * (int) (endedMillis / stepMillis);
        int index = key.index();
        if (at >= totals[index].length) {
            totals[index] = Arrays.copyOf(totals[index], Math.min(2 * MAX_STEPS, 2 * at + 2));
        }
        totals[index][at]++;
        totals[index][at + 1] += micros;
    }

    /** Gives the start and the mean of each step in which any of the chosen keys has a sample, in order. */
    void forEach(Predicate<LatencyKey> chosen, BiConsumer<Long, Double> step) {
        long[] merged = new long[2 * MAX_STEPS];
        for (LatencyKey key : LatencyKey.ALL.stream().filter(chosen).toList()) {
            long[] own = totals[key.index()];
            for (int i = 0; i < own.length; i++) {
                merged[i] += own[i];
            }
        }
        for (int i = 0; i < MAX_STEPS; i++) {
            if (merged[2 * i] > 0) {
                step.accept(i * stepMillis, (double) merged[2 * i + 1] / merged[2 * i]);
            }
        }
    }

    private void coarsen() {
        stepMillis *= 2;
        for (long[] own : totals) {
            for (int i = 2; i < own.length; i++) {
                own[i / 4 * 2 + i % 2] += own[i];
                own[i] = 0;
            }
        }
    }
}
