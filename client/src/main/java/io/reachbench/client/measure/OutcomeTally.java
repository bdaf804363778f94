package io.reachbench.client.measure;

import io.reachbench.api.Status;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The outcomes of one thread's operations, or of several threads' added up. Not thread-safe. */
public final class OutcomeTally {
    private static final int DIGITS = 3;
    private static final int MAX_CAUSES = 5;
    private static final String OTHER_CAUSES = "other causes";

    /**
     * In microseconds, by {@link LatencyKey#index}. They appear and grow as needed, so a steady run allocates nothing.
     */
    private final @Nullable Histogram[] latencies = new Histogram[LatencyKey.ALL.size()];

    private final Map<String, Long> causes = new LinkedHashMap<>();
    private final Map<String, OutcomeTally> keySpaces = new TreeMap<>();
    private long answeredInPeriod;
    private long requestsInPeriod;
    private long hitsInPeriod;
    private long unsent;
    private long maxLagNanos;

    /**
     * A tally as plain data, for another process of the same release to add to its own.
     *
     * @param histograms {@link CompressedHistogram}, by {@link LatencyKey#index}
     */
    public record Packed(
            Map<Integer, byte[]> histograms,
            Map<String, Long> causes,
            long answered,
            long requests,
            long hits,
            long unsent,
            long maxLagNanos,
            Map<String, Packed> keySpaces) {
        public OutcomeTally unpack() {
            OutcomeTally tally = new OutcomeTally();
            histograms.forEach((index, bytes) -> tally.histogram(index).add(CompressedHistogram.expand(bytes)));
            tally.causes.putAll(causes);
            tally.answeredInPeriod = answered;
            tally.requestsInPeriod = requests;
            tally.hitsInPeriod = hits;
            tally.unsent = unsent;
            tally.maxLagNanos = maxLagNanos;
            keySpaces.forEach((name, packed) -> tally.keySpaces.put(name, packed.unpack()));
            return tally;
        }
    }

    /** Records a latency under a {@link LatencyKey#index}. */
    public void record(int index, long nanos) {
        histogram(index).recordValue(nanos / 1000);
    }

    /** The tally of one key space's operations and hits. They count in this one too. */
    public OutcomeTally keySpace(String name) {
        return keySpaces.computeIfAbsent(name, unused -> new OutcomeTally());
    }

    public Map<String, OutcomeTally> keySpaces() {
        return Collections.unmodifiableMap(keySpaces);
    }

    public Latencies of(Timing timing) {
        return new Latencies(this, Set.of(timing));
    }

    public long count(LatencyKey key) {
        Histogram histogram = latencies[key.index()];
        return histogram == null ? 0 : histogram.getTotalCount();
    }

    /** A new histogram of the chosen keys. */
    public Histogram micros(Predicate<LatencyKey> chosen) {
        Histogram merged = new Histogram(DIGITS);
        for (LatencyKey key : LatencyKey.ALL) {
            if (count(key) > 0 && chosen.test(key)) {
                merged.add(histogram(key.index()));
            }
        }
        return merged;
    }

    /** Each operation that was issued after the warm-up, once. */
    public Latencies operations() {
        return of(Timing.OPERATION);
    }

    /** The requests within those operations that had several: a read-modify-write's two, and inserts tried again. */
    public Latencies steps() {
        return of(Timing.STEP);
    }

    /** Operations and steps together, which is how YCSB reports them. */
    public Latencies operationsAndSteps() {
        return new Latencies(this, Set.of(Timing.OPERATION, Timing.STEP));
    }

    /** Why operations failed, and how many. The first few causes are kept apart. */
    public Map<String, Long> causes() {
        return Collections.unmodifiableMap(causes);
    }

    /** Operations answered within the measured period, whenever they were issued. */
    public long answeredInPeriod() {
        return answeredInPeriod;
    }

    /** The share of the requests answered within the measured period that a cache answered. */
    public double hitRatio() {
        return requestsInPeriod == 0 ? 0 : (double) hitsInPeriod / requestsInPeriod;
    }

    public long requestsInPeriod() {
        return requestsInPeriod;
    }

    public long hitsInPeriod() {
        return hitsInPeriod;
    }

    /** Operations that were due within the measured period and never issued. */
    public long unsent() {
        return unsent;
    }

    /** The longest that an operation was issued after it was due. */
    public long maxLagNanos() {
        return maxLagNanos;
    }

    public void countUnsent(long operations) {
        unsent += operations;
    }

    public void noteLag(long nanos) {
        maxLagNanos = Math.max(maxLagNanos, nanos);
    }

    public void countAnsweredOperation() {
        answeredInPeriod++;
    }

    public void countAnsweredRequest(boolean cacheHit) {
        requestsInPeriod++;
        hitsInPeriod += cacheHit ? 1 : 0;
    }

    public void countFailure(Status status, String cause) {
        countCause(cause.isEmpty() ? status.name() : status + ": " + cause, 1);
    }

    public void add(OutcomeTally other) {
        for (int i = 0; i < latencies.length; i++) {
            Histogram added = other.latencies[i];
            if (added != null) {
                histogram(i).add(added);
            }
        }
        if (!other.keySpaces.isEmpty()) {
            other.keySpaces.forEach((name, added) -> keySpace(name).add(added));
        }
        unsent += other.unsent;
        noteLag(other.maxLagNanos);
        if (!other.causes.isEmpty()) {
            other.causes.forEach(this::countCause);
        }
        answeredInPeriod += other.answeredInPeriod;
        requestsInPeriod += other.requestsInPeriod;
        hitsInPeriod += other.hitsInPeriod;
    }

    public Packed pack() {
        Map<Integer, byte[]> histograms = new TreeMap<>();
        for (LatencyKey key : LatencyKey.ALL) {
            if (count(key) > 0) {
                histograms.put(key.index(), CompressedHistogram.of(micros(key::equals)));
            }
        }
        Map<String, Packed> spaces = new TreeMap<>();
        keySpaces.forEach((name, tally) -> spaces.put(name, tally.pack()));
        return new Packed(
                histograms,
                new LinkedHashMap<>(causes),
                answeredInPeriod,
                requestsInPeriod,
                hitsInPeriod,
                unsent,
                maxLagNanos,
                spaces);
    }

    void clear() {
        for (Histogram histogram : latencies) {
            if (histogram != null) {
                histogram.reset();
            }
        }
        if (!keySpaces.isEmpty()) {
            keySpaces.values().forEach(OutcomeTally::clear);
        }
        unsent = 0;
        maxLagNanos = 0;
        causes.clear();
        answeredInPeriod = 0;
        requestsInPeriod = 0;
        hitsInPeriod = 0;
    }

    private Histogram histogram(int index) {
        Histogram histogram = latencies[index];
        if (histogram == null) {
            histogram = new Histogram(DIGITS);
            latencies[index] = histogram;
        }
        return histogram;
    }

    private void countCause(String cause, long count) {
        causes.merge(causes.size() < MAX_CAUSES || causes.containsKey(cause) ? cause : OTHER_CAUSES, count, Long::sum);
    }
}
