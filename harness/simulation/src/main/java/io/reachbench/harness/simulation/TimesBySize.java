package io.reachbench.harness.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Samples of how long some work took, such as a burst of requests, each with its size. */
public final class TimesBySize {
    record Sample(int size, long nanos) {
        double nanosEach() {
            return (double) nanos / size;
        }
    }

    private final List<Sample> samples = new ArrayList<>();

    /** Times that are {@code fixedNanos}, plus {@code eachNanos} for each unit of size. */
    public static TimesBySize linear(long fixedNanos, long eachNanos) {
        TimesBySize times = new TimesBySize();
        times.add(1, fixedNanos + eachNanos);
        times.add(1024, fixedNanos + 1024 * eachNanos);
        return times;
    }

    /** Takes a size of at least 1. */
    public void add(int size, long nanos) {
        samples.add(new Sample(size, nanos));
    }

    public void addAll(TimesBySize other) {
        samples.addAll(other.samples);
    }

    public long count() {
        return samples.size();
    }

    public long totalSize() {
        return samples.stream().mapToLong(Sample::size).sum();
    }

    public long totalNanos() {
        return samples.stream().mapToLong(Sample::nanos).sum();
    }

    /** The samples by {@link #powerOf} their size, those with the least time for each unit first. */
    SortedMap<Integer, List<Sample>> byPowerOfTwo() {
        return samples.stream()
                .sorted(Comparator.comparingDouble(Sample::nanosEach))
                .collect(Collectors.groupingBy(sample -> powerOf(sample.size()), TreeMap::new, Collectors.toList()));
    }

    static int powerOf(int size) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(size);
    }
}
