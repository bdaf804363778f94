package io.reachbench.client.measure;

import io.reachbench.api.Status;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The outcomes of one thread's operations, or of several threads' added up. Not thread-safe. */
public final class Tally {
    private static final int MAX_CAUSES = 5;
    private static final String OTHER_CAUSES = "other causes";

    private final Latencies operations = new Latencies();
    private final Latencies steps = new Latencies();
    private final Map<String, Long> causes = new LinkedHashMap<>();
    private long answeredInPeriod;
    private long requestsInPeriod;
    private long hitsInPeriod;

    /** Each operation that was issued after the warm-up, once. */
    public Latencies operations() {
        return operations;
    }

    /** The requests within those operations that had several: a read-modify-write's two, and inserts tried again. */
    public Latencies steps() {
        return steps;
    }

    /** Operations and steps together, which is how YCSB reports them. */
    public Latencies operationsAndSteps() {
        Latencies both = new Latencies();
        both.add(operations);
        both.add(steps);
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

    public void add(Tally other) {
        operations.add(other.operations);
        steps.add(other.steps);
        if (!other.causes.isEmpty()) {
            other.causes.forEach(this::countCause);
        }
        answeredInPeriod += other.answeredInPeriod;
        requestsInPeriod += other.requestsInPeriod;
        hitsInPeriod += other.hitsInPeriod;
    }

    public void clear() {
        operations.clear();
        steps.clear();
        causes.clear();
        answeredInPeriod = 0;
        requestsInPeriod = 0;
        hitsInPeriod = 0;
    }

    private void countCause(String cause, long count) {
        causes.merge(causes.size() < MAX_CAUSES || causes.containsKey(cause) ? cause : OTHER_CAUSES, count, Long::sum);
    }
}
