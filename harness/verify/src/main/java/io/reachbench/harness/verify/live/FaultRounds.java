package io.reachbench.harness.verify.live;

import io.reachbench.api.Deployment;
import io.reachbench.harness.results.Estimate;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** The faults that suit one kind of cluster. What they report covers the rounds so far, so it holds after a failure. */
interface FaultRounds {
    /** Causes each kind of fault so many times, while the {@link RecordedLoad} runs on {@code deployment}. */
    void run(Deployment deployment, int ofEach);

    /** A sentence that counts the faults. */
    String faults();

    /** What was measured, a line for each figure. */
    List<String> findings();

    /** Describes the range of a figure over some {@code rounds}, at least one. Each figure is divided by {@code per}. */
    static <T> String range(List<T> rounds, ToLongFunction<T> figure, double per, String unit) {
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
