package io.reachbench.harness.experiment;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The repeats of one binding in one mode, of which there is at least one. */
public record Figures(List<SavedRun> runs) {
    public SavedRun first() {
        return runs.get(0);
    }

    public Estimate throughput() {
        return estimate(SavedRun::throughput);
    }

    public double latencyMicros(String percentile) {
        return estimate(run -> run.latencyMicros(percentile)).median();
    }

    /** Of the number at a JSON pointer. */
    public double median(String pointer) {
        return estimate(run -> run.number(pointer)).median();
    }

    /** Of the number at a JSON pointer. */
    public double sum(String pointer) {
        return runs.stream().mapToDouble(run -> run.number(pointer)).sum();
    }

    public boolean any(Predicate<SavedRun> condition) {
        return runs.stream().anyMatch(condition);
    }

    private Estimate estimate(ToDoubleFunction<SavedRun> figure) {
        return Estimate.of(runs.stream().mapToDouble(figure).toArray());
    }
}
