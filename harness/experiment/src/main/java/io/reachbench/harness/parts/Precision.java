package io.reachbench.harness.parts;

import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --until} asks for.
 *
 * @param width the most that a 95% interval may span, from end to end, as a part of its median
 * @param budget no repeat is begun that would end after it
 */
public record Precision(double width, Duration budget) {
    /** One figure's interval. Its width is infinite while the repeats are too few for one. */
    record Interval(String figure, double width) {}

    /** The widest among the point's gains or, if it has none, among its throughputs. Empty if all are withheld. */
    static Optional<Interval> widest(Summary summary) {
        List<Interval> intervals = new ArrayList<>();
        for (String binding : summary.compared()) {
            for (RunMode mode : RunMode.values()) {
                add(
                        intervals,
                        "the " + mode + " gain of " + binding,
                        summary.gain(binding, mode).estimate());
            }
            add(
                    intervals,
                    "the normalized gain of " + binding,
                    summary.normalizedGain(binding).estimate());
        }
        if (intervals.isEmpty()) {
            for (Figures figures : summary.figures()) {
                RunRecord run = figures.first();
                add(
                        intervals,
                        "the " + run.mode() + " throughput of " + run.binding(),
                        figures.withheld().isEmpty() ? figures.throughput() : null);
            }
        }
        return intervals.stream().max(Comparator.comparingDouble(Interval::width));
    }

    private static void add(List<Interval> intervals, String figure, @Nullable Estimate estimate) {
        if (estimate != null) {
            Double low = estimate.low();
            Double high = estimate.high();
            intervals.add(new Interval(
                    figure, low == null || high == null ? Double.POSITIVE_INFINITY : (high - low) / estimate.median()));
        }
    }
}
