package io.reachbench.harness.results;

import io.reachbench.harness.results.RunMark.Subject;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The repeats of one binding in one mode. Its medians may be shown only if it is not {@link #withheld}.
 *
 * @param made at least one
 */
public record Figures(List<RunRecord> made) {
    public RunRecord first() {
        return runs().get(0);
    }

    /** Those behind the medians. Runs that are left out count only if there is no other, and then all is withheld. */
    public List<RunRecord> runs() {
        List<RunRecord> whole = made.stream().filter(run -> !run.leftOut()).toList();
        return whole.isEmpty() ? made : whole;
    }

    /**
     * Why there are no figures, if so. A failed repeat is not left out, since the rest would make the store look better
     * than it is.
     */
    public Optional<RunMark> withheld() {
        return marksOf(runs()).filter(mark -> mark.withholds(Subject.FIGURES)).findFirst();
    }

    /** What goes beside the figures, which includes why a repeat was left out. */
    public List<RunMark> marks() {
        return marksOf(made).filter(mark -> mark.concerns(Subject.FIGURES)).toList();
    }

    /** Each once, the gravest first. */
    static Stream<RunMark> marksOf(List<RunRecord> runs) {
        return Arrays.stream(RunMark.values()).filter(mark -> runs.stream().anyMatch(run -> run.has(mark)));
    }

    public Estimate throughput() {
        return estimate(RunRecord::rawThroughput);
    }

    public double median(ToDoubleFunction<RunRecord> figure) {
        return estimate(figure).median();
    }

    /** Of a figure in a part that not every run has. A run without the part counts as 0. */
    public <T> double median(Function<RunRecord, @Nullable T> part, ToDoubleFunction<T> figure) {
        return median(run ->
                Optional.ofNullable(part.apply(run)).map(figure::applyAsDouble).orElse(0.0));
    }

    public double sum(ToDoubleFunction<RunRecord> figure) {
        return runs().stream().mapToDouble(figure).sum();
    }

    private Estimate estimate(ToDoubleFunction<RunRecord> figure) {
        return Estimate.of(runs().stream().mapToDouble(figure).toArray());
    }
}
