package io.reachbench.harness.simulation;

import java.util.ArrayList;
import java.util.List;

/** Samples of how long some work took, such as a burst of requests, each with its size. */
public final class TimesBySize {
    record Sample(int size, long nanos) {}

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

    List<Sample> samples() {
        return samples;
    }
}
