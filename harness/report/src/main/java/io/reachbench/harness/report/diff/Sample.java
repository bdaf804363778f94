package io.reachbench.harness.report.diff;

import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One figure of one result file, as each repeat measured it.
 *
 * @param repeats empty if the figure is withheld
 * @param withheld why, or null
 * @param runs that it comes from
 */
record Sample(Key key, List<Double> repeats, @Nullable RunMark withheld, List<RunRecord> runs) {
    /** So that a hit ratio near 0 has no large relative changes. */
    private static final double LEAST_HIT_RATIO = 0.01;

    /** @param mode null for the normalized gain, which a point has once */
    record Key(Point point, @Nullable RunMode mode, String binding, Kind kind, String baseline) {}

    enum Kind {
        THROUGHPUT,
        P50,
        P99,
        HIT_RATIO,
        GAIN,
        NORMALIZED_GAIN;

        boolean isLatency() {
            return this == P50 || this == P99;
        }
    }

    /** All of a file's figures, in the order to show them. */
    static Map<Key, Sample> of(ResultsFile file) {
        Map<Point, List<RunRecord>> byPoint = file.runs().stream()
                .collect(Collectors.groupingBy(RunRecord::point, LinkedHashMap::new, Collectors.toList()));
        List<String> bindings = file.bindings();
        List<Sample> samples = new ArrayList<>();
        byPoint.forEach((point, runs) -> {
            Summary summary = new Summary(bindings, runs, List.of());
            summary.figures().forEach(figures -> addOwn(samples, point, summary, figures));
            for (String binding : summary.compared()) {
                addGain(
                        samples,
                        new Key(point, null, binding, Kind.NORMALIZED_GAIN, summary.baseline()),
                        summary.normalizedGain(binding),
                        summary.normalizedGains(binding),
                        runs);
            }
        });
        return samples.stream()
                .collect(Collectors.toMap(Sample::key, sample -> sample, (first, again) -> first, LinkedHashMap::new));
    }

    double[] values() {
        return repeats.stream().mapToDouble(Double::doubleValue).toArray();
    }

    double median() {
        return Estimate.of(values()).median();
    }

    /** Whether a value was raised to the least hit ratio, so that a change of it is only a bound. */
    boolean isRaised() {
        return key.kind() == Kind.HIT_RATIO && repeats.contains(LEAST_HIT_RATIO);
    }

    private static void addOwn(List<Sample> samples, Point point, Summary summary, Figures figures) {
        RunRecord first = figures.first();
        Function<RunRecord, RunRecord.Latency> latency =
                run -> Objects.requireNonNullElse(run.intendedLatencyMicros(), run.latencyMicros());
        Map<Kind, ToDoubleFunction<RunRecord>> own = new EnumMap<>(Kind.class);
        own.put(Kind.THROUGHPUT, RunRecord::rawThroughput);
        RunMark withheld = figures.withheld().orElse(null);
        if (withheld == null) {
            own.put(Kind.P50, run -> (double) Math.max(1, latency.apply(run).p50()));
            own.put(Kind.P99, run -> (double) Math.max(1, latency.apply(run).p99()));
        }
        if (withheld == null && first.cached()) {
            own.put(Kind.HIT_RATIO, run -> Math.max(LEAST_HIT_RATIO, run.hitRatio()));
        }
        own.forEach((kind, figure) -> samples.add(of(
                new Key(point, first.mode(), first.binding(), kind, ""),
                figures.runs().stream().mapToDouble(figure).toArray(),
                withheld,
                figures.runs())));
        if (!first.binding().equals(summary.baseline())) {
            addGain(
                    samples,
                    new Key(point, first.mode(), first.binding(), Kind.GAIN, summary.baseline()),
                    summary.gain(first.binding(), first.mode()),
                    summary.gains(first.binding(), first.mode()),
                    figures.runs());
        }
    }

    private static void addGain(List<Sample> samples, Key key, Gain gain, double[] ofRepeats, List<RunRecord> runs) {
        if (!gain.equals(Gain.NOT_MEASURED)) {
            samples.add(of(key, ofRepeats, gain.withheld(), runs));
        }
    }

    private static Sample of(Key key, double[] values, @Nullable RunMark withheld, List<RunRecord> runs) {
        boolean usable =
                values.length > 0 && Arrays.stream(values).allMatch(value -> value > 0 && Double.isFinite(value));
        RunMark why = withheld == null && !usable ? RunMark.NOT_MEASURED : withheld;
        return new Sample(key, why == null ? Arrays.stream(values).boxed().toList() : List.of(), why, runs);
    }
}
