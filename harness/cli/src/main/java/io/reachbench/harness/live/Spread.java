package io.reachbench.harness.live;

import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Words the range of a figure over the rounds. */
final class Spread {
    private Spread() {}

    /** {@code rounds} is not empty, and each figure is divided by {@code per}. */
    static <T> String of(List<T> rounds, ToLongFunction<T> figure, double per, String unit) {
        long[] sorted = rounds.stream().mapToLong(figure).sorted().toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2.0;
        return String.format(
                Locale.ROOT,
                "minimum %,.0f%s, median %,.0f%s, maximum %,.0f%s.",
                sorted[0] / per,
                unit,
                median / per,
                unit,
                sorted[sorted.length - 1] / per,
                unit);
    }
}
