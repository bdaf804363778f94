package io.reachbench.client.measure;

import io.reachbench.metrics.CounterSample;

/**
 * The totals at one moment: the start of the measured period, each whole second of it, or its end.
 *
 * @param elapsedNanos since the period began
 * @param answered operations so far, the warm-up included
 */
public record IntervalReading(long elapsedNanos, long answered, CounterSample counters) {}
