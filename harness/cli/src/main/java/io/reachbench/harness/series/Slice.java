package io.reachbench.harness.series;

import io.reachbench.api.Status;
import io.reachbench.client.measure.Compressed;
import io.reachbench.client.measure.Tally;
import io.reachbench.client.workload.Action;
import java.util.EnumMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The outcomes of one interval. Its histograms are kept compressed, at a hundredth of their size. */
final class Slice {
    private final Map<Action, byte[]> compressed = new EnumMap<>(Action.class);
    private long requests;
    private long hits;

    static Slice of(Tally tally) {
        Slice slice = new Slice();
        slice.requests = tally.requestsInPeriod();
        slice.hits = tally.hitsInPeriod();
        for (Action action : Action.values()) {
            Histogram micros = tally.operations().micros(action::equals, Status::answered);
            if (micros.getTotalCount() > 0) {
                slice.compressed.put(action, Compressed.of(micros));
            }
        }
        return slice;
    }

    void add(Slice other) {
        requests += other.requests;
        hits += other.hits;
        other.compressed.forEach((action, bytes) -> compressed.merge(action, bytes, (ours, theirs) -> {
            Histogram sum = Compressed.expand(ours);
            sum.add(Compressed.expand(theirs));
            return Compressed.of(sum);
        }));
    }

    double hitRatio() {
        return requests == 0 ? 0 : (double) hits / requests;
    }

    /** The latencies of the answered operations, for each kind that had any. */
    Map<Action, Histogram> micros() {
        Map<Action, Histogram> micros = new EnumMap<>(Action.class);
        compressed.forEach((action, bytes) -> micros.put(action, Compressed.expand(bytes)));
        return micros;
    }
}
