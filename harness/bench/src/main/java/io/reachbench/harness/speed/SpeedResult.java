package io.reachbench.harness.speed;

import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.results.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * The measurements of one comparison.
 *
 * @param skipped why it was not measured, or empty
 * @param pairs in the order they were made
 */
public record SpeedResult(
        SpeedComparison contest, String skipped, String oursCommand, String besideCommand, List<Pair> pairs) {
    /** Two throughputs in op/s, measured one right after the other. */
    public record Pair(double ours, double beside) {
        public double ratio() {
            return ours / beside;
        }
    }

    /** Measures it. The sides take turns at going first, so that a drift of the machine favours neither. */
    public static SpeedResult of(SpeedComparison contest, int pairCount, SpeedRunner runner, RunObserver observer) {
        Optional<String> skipped = contest.whySkipped(runner);
        if (skipped.isPresent()) {
            return new SpeedResult(contest, skipped.get(), "", "", List.of());
        }
        observer.step(contest.key() + ": " + contest.ours + ", beside " + contest.beside);
        SpeedComparison.Sides sides = contest.prepare(runner);
        return new SpeedResult(
                contest,
                "",
                sides.ours().command(),
                sides.beside().command(),
                interleave(sides, pairCount, observer::step));
    }

    static List<Pair> interleave(SpeedComparison.Sides sides, int pairCount, Consumer<String> progress) {
        List<Pair> pairs = new ArrayList<>();
        while (pairs.size() < pairCount) {
            boolean oursFirst = pairs.size() % 2 == 0;
            double first = (oursFirst ? sides.ours() : sides.beside()).operationsPerSecond();
            double second = (oursFirst ? sides.beside() : sides.ours()).operationsPerSecond();
            Pair pair = oursFirst ? new Pair(first, second) : new Pair(second, first);
            pairs.add(pair);
            progress.accept(String.format(
                    Locale.ROOT, "  %,.0f beside %,.0f op/s: %.2fx", pair.ours(), pair.beside(), pair.ratio()));
        }
        return pairs;
    }

    public double median(ToDoubleFunction<Pair> figure) {
        return Estimate.of(pairs.stream().mapToDouble(figure).toArray()).median();
    }

    public boolean met() {
        return !pairs.isEmpty() && median(Pair::ratio) >= contest.target;
    }
}
