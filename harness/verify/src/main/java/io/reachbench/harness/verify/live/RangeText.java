package io.reachbench.harness.verify.live;

import io.reachbench.harness.results.Estimate;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Describes the range of a figure over the rounds. */
final class RangeText {
    private RangeText() {}

    /** {@code rounds} is not empty, and each figure is divided by {@code per}. */
    static <T> String of(List<T> rounds, ToLongFunction<T> figure, double per, String unit) {
        Estimate range =
                Estimate.of(rounds.stream().mapToDouble(figure::applyAsLong).toArray());
        return String.format(
                Locale.ROOT,
                "minimum %,.0f%s, median %,.0f%s, maximum %,.0f%s.",
                range.min() / per,
                unit,
                range.median() / per,
                unit,
                range.max() / per,
                unit);
    }
}
