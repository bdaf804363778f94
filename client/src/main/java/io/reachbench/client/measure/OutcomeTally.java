package io.reachbench.client.measure;

import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** The outcomes of one thread's operations, or of several threads' added up. Not thread-safe. */
public final class OutcomeTally {
    private static final int MAX_CAUSES = 5;
    private static final String OTHER_CAUSES = "other causes";

    private final Latencies[] latencies =
            Stream.generate(Latencies::new).limit(Timing.values().length).toArray(Latencies[]::new);
    private final Map<String, Long> causes = new LinkedHashMap<>();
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
            long maxLagNanos) {
        public OutcomeTally unpack() {
            OutcomeTally tally = new OutcomeTally();
            histograms.forEach((index, bytes) -> {
                LatencyKey key = LatencyKey.ALL.get(index);
                tally.of(key.timing()).add(key.action(), key.status(), CompressedHistogram.expand(bytes));
            });
            tally.causes.putAll(causes);
            tally.answeredInPeriod = answered;
            tally.requestsInPeriod = requests;
            tally.hitsInPeriod = hits;
            tally.unsent = unsent;
            tally.maxLagNanos = maxLagNanos;
            return tally;
        }
    }

    /** Records the time between two readings of the run's clock. */
    public void record(Timing timing, Action action, Status status, long from, long to) {
        record(LatencyKey.index(timing, action, status), to - from);
    }

    /** Takes a {@link LatencyKey#index}, which counts through each timing's histograms in turn. */
    void record(int key, long nanos) {
        latencies[key / Latencies.CELLS].record(key % Latencies.CELLS, nanos);
    }

    public Latencies of(Timing timing) {
        return latencies[timing.ordinal()];
    }

    public long count(LatencyKey key) {
        return of(key.timing()).count(key.action(), key.status());
    }

    /** A new histogram of the chosen keys. */
    public Histogram micros(Predicate<LatencyKey> chosen) {
        Histogram merged = new Histogram(Latencies.DIGITS);
        for (LatencyKey key : LatencyKey.ALL) {
            if (count(key) > 0 && chosen.test(key)) {
                merged.add(of(key.timing()).micros(key.action()::equals, key.status()::equals));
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
        Latencies both = new Latencies();
        both.add(operations());
        both.add(steps());
        return both;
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
            latencies[i].add(other.latencies[i]);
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
        return new Packed(
                histograms,
                new LinkedHashMap<>(causes),
                answeredInPeriod,
                requestsInPeriod,
                hitsInPeriod,
                unsent,
                maxLagNanos);
    }

    void clear() {
        for (Latencies each : latencies) {
            each.clear();
        }
        unsent = 0;
        maxLagNanos = 0;
        causes.clear();
        answeredInPeriod = 0;
        requestsInPeriod = 0;
        hitsInPeriod = 0;
    }

    private void countCause(String cause, long count) {
        causes.merge(causes.size() < MAX_CAUSES || causes.containsKey(cause) ? cause : OTHER_CAUSES, count, Long::sum);
    }
}
