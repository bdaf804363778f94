package io.reachbench.harness.results;

import io.reachbench.metrics.Metric;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * A run's figures for each interval, under their names in {@code results.json}. Every list is as long as {@code
 * seconds}. A counter that never moved is left out.
 *
 * @param seconds when each interval ended
 * @param p50 in microseconds, as are {@code p99} and {@code max}
 * @param diskBytes the size of all the engines' files at the interval's end
 * @param clients the growth of each counter, summed over the client threads
 */
public record RunSeries(
        List<Double> seconds,
        List<Double> throughput,
        List<Long> p50,
        List<Long> p99,
        List<Long> max,
        List<Double> hitRatio,
        List<Long> gcPauseMillis,
        List<Long> diskBytes,
        List<Long> stalls,
        List<Long> snapshots,
        Map<String, List<Long>> clients,
        List<OfRole> roles) {
    public static final RunSeries NONE = new RunSeries(
            List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
            List.of(), Map.of(), List.of());

    /** The growth of one role's counters in each interval. */
    public record OfRole(@Required String kind, int index, Map<String, List<Long>> counters) {}

    public int size() {
        return seconds.size();
    }

    public double lengthSeconds(int interval) {
        return seconds.get(interval) - (interval == 0 ? 0 : seconds.get(interval - 1));
    }

    /** A counter's growth in one interval, summed over the roles. */
    public long total(Metric counter, int interval) {
        return total(roles, counter, interval);
    }

    public static long total(List<OfRole> roles, Metric counter, int interval) {
        return roles.stream()
                .map(role -> role.counters().get(counter.name()))
                .flatMapToLong(values -> values == null ? LongStream.empty() : LongStream.of(values.get(interval)))
                .sum();
    }
}
