package io.reachbench.harness.experiment;

import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.RunMark;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The repeats of one binding in one mode. Its medians may be shown only if it is not {@link #withheld}.
 *
 * @param made at least one
 */
public record Figures(List<SavedRun> made) {
    public SavedRun first() {
        return runs().get(0);
    }

    /** Those behind the medians. Runs that are left out count only if there is no other, and then all is withheld. */
    public List<SavedRun> runs() {
        List<SavedRun> whole = made.stream().filter(run -> !run.isLeftOut()).toList();
        return whole.isEmpty() ? made : whole;
    }

    /** Why there are no figures, if so. A failed repeat is not left out, since the rest would flatter the store. */
    public Optional<RunMark> withheld() {
        return marksOf(runs())
                .filter(mark -> mark.withholds(RunMark.Subject.FIGURES))
                .findFirst();
    }

    /** What goes beside the figures, which includes why a repeat was left out. */
    public List<RunMark> marks() {
        return marksOf(made)
                .filter(mark -> mark.concerns(RunMark.Subject.FIGURES))
                .toList();
    }

    /** Each once, the gravest first. */
    public static Stream<RunMark> marksOf(List<SavedRun> runs) {
        return runs.stream().flatMap(run -> run.marks().stream()).distinct().sorted();
    }

    public Estimate throughput() {
        return estimate(SavedRun::throughput);
    }

    /** Of the number at a JSON pointer. */
    public double median(String pointer) {
        return estimate(run -> run.number(pointer)).median();
    }

    /** Of the number at a JSON pointer. */
    public double sum(String pointer) {
        return runs().stream().mapToDouble(run -> run.number(pointer)).sum();
    }

    private Estimate estimate(ToDoubleFunction<SavedRun> figure) {
        return Estimate.of(runs().stream().mapToDouble(figure).toArray());
    }
}
