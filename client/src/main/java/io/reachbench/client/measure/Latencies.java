package io.reachbench.client.measure;

import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import java.util.Set;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;

/** A view of some of a tally's latencies, by action and status. */
public record Latencies(OutcomeTally tally, Set<Timing> timings) {
    public long count(Action action, Status status) {
        return timings.stream()
                .mapToLong(timing -> tally.count(new LatencyKey(timing, action, status)))
                .sum();
    }

    /** The count over all actions. */
    public long count(Predicate<Status> statuses) {
        return LatencyKey.ALL.stream()
                .filter(key -> timings.contains(key.timing()) && statuses.test(key.status()))
                .mapToLong(tally::count)
                .sum();
    }

    /** A new histogram of the chosen actions and statuses. */
    public Histogram micros(Predicate<Action> actions, Predicate<Status> statuses) {
        return tally.micros(
                key -> timings.contains(key.timing()) && actions.test(key.action()) && statuses.test(key.status()));
    }
}
