package io.reachbench.harness.experiment;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** One binding's runs in one mode. Each figure is the median over those runs, of which there is at least one. */
public record Figures(List<RunResult> runs) {
    public double throughput() {
        return median(run -> run.measured().throughput());
    }

    public double latencyMicros(double percentile) {
        return median(run -> (double) run.measured().latencyMicros().getValueAtPercentile(percentile));
    }

    public double intendedLatencyMicros(double percentile) {
        return median(run -> (double) run.measured().intendedLatencyMicros().getValueAtPercentile(percentile));
    }

    public double hitRatio() {
        return median(run -> run.measured().tally().hitRatio());
    }

    public double busiestShare() {
        return median(RunResult::busiestShare);
    }

    public double answeredOperations() {
        return median(run -> (double) run.measured().tally().answeredInPeriod());
    }

    public boolean hasServers() {
        return all(run -> !run.measured().growth().servers().isEmpty());
    }

    public boolean all(Predicate<RunResult> condition) {
        return runs.stream().allMatch(condition);
    }

    private double median(ToDoubleFunction<RunResult> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
