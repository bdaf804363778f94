package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.reachbench.harness.results.RunRecord.Latency;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one point in {@code results.json}.
 *
 * @param error why the rest of its runs could not be made
 */
public record PointRecord(
        @Required Point point,
        String label,
        @JsonSetter(nulls = Nulls.SET) @Nullable String error,
        List<Medians> figures) {
    /**
     * The medians of one binding in one mode, which are null if {@code withheld} is not. The baseline has no gains.
     *
     * @param p50 in microseconds, as is {@code p99}. From the schedule if there was one, or the wait to be issued would
     *     be hidden
     */
    public record Medians(
            @Required String binding,
            @Required RunMode mode,
            int repeats,
            @Nullable RunMark withheld,
            List<RunMark> marks,
            @Nullable Estimate throughput,
            @Nullable Double hitRatio,
            @Nullable Double p50,
            @Nullable Double p99,
            @Nullable Estimate gain,
            @Nullable RunMark gainWithheld,
            List<RunMark> gainMarks,
            @Nullable Double normalizedGain,
            List<RunMark> normalizedMarks) {}

    static PointRecord of(Point point, @Nullable String error, Summary summary) {
        List<Medians> medians =
                summary.figures().stream().map(each -> medians(summary, each)).toList();
        return new PointRecord(point, point.label(), error, medians);
    }

    private static Medians medians(Summary summary, Figures figures) {
        String binding = figures.first().binding();
        RunMode mode = figures.first().mode();
        boolean baseline = binding.equals(summary.baseline());
        boolean shown = figures.withheld().isEmpty();
        Gain gain = baseline ? Gain.NOT_MEASURED : summary.gain(binding, mode);
        Gain normalized = baseline ? Gain.NOT_MEASURED : summary.normalizedGain(binding);
        Function<RunRecord, @Nullable Latency> latency =
                figures.first().paced() ? RunRecord::intendedLatencyMicros : RunRecord::latencyMicros;
        return new Medians(
                binding,
                mode,
                figures.runs().size(),
                figures.withheld().orElse(null),
                figures.marks(),
                shown ? figures.throughput() : null,
                shown ? figures.median(RunRecord::hitRatio) : null,
                shown ? figures.median(latency, Latency::p50) : null,
                shown ? figures.median(latency, Latency::p99) : null,
                gain.estimate(),
                baseline ? null : gain.withheld(),
                gain.marks(),
                normalized.median(),
                normalized.marks());
    }
}
