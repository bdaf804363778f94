package io.reachbench.harness.series;

import io.reachbench.api.Status;
import io.reachbench.client.measure.CompressedHistogram;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.workload.Action;
import java.util.EnumMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The outcomes of one interval. Its histograms are kept compressed, at a hundredth of their size. */
final class IntervalOutcomes {
    private final Map<Action, byte[]> compressed = new EnumMap<>(Action.class);
    private long requests;
    private long hits;

    static IntervalOutcomes of(OutcomeTally tally) {
        IntervalOutcomes outcomes = new IntervalOutcomes();
        outcomes.requests = tally.requestsInPeriod();
        outcomes.hits = tally.hitsInPeriod();
        for (Action action : Action.values()) {
            Histogram micros = tally.operations().micros(action::equals, Status::answered);
            if (micros.getTotalCount() > 0) {
                outcomes.compressed.put(action, CompressedHistogram.of(micros));
            }
        }
        return outcomes;
    }

    void add(IntervalOutcomes other) {
        requests += other.requests;
        hits += other.hits;
        other.compressed.forEach((action, bytes) -> compressed.merge(action, bytes, (ours, theirs) -> {
            Histogram sum = CompressedHistogram.expand(ours);
            sum.add(CompressedHistogram.expand(theirs));
            return CompressedHistogram.of(sum);
        }));
    }

    double hitRatio() {
        return requests == 0 ? 0 : (double) hits / requests;
    }

    /** The latencies of the answered operations, for each kind that had any. */
    Map<Action, Histogram> micros() {
        Map<Action, Histogram> micros = new EnumMap<>(Action.class);
        compressed.forEach((action, bytes) -> micros.put(action, CompressedHistogram.expand(bytes)));
        return micros;
    }
}
