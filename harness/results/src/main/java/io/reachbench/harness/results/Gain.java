package io.reachbench.harness.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One binding's figure over the baseline's, or the reason why such a ratio would mislead. It has one of the two.
 *
 * @param estimate over the repeats, each of which gives one ratio
 * @param marks of either binding's runs, which go wherever the ratio does
 */
public record Gain(
        @Nullable Estimate estimate,
        List<RunMark> marks,
        @Nullable RunMark withheld) {
    public static final Gain NOT_MEASURED = withheld(RunMark.NOT_MEASURED);

    public static Gain of(Estimate estimate, List<RunMark> marks) {
        return new Gain(estimate, marks, null);
    }

    public static Gain withheld(RunMark why) {
        return new Gain(null, List.of(), why);
    }

    /** Null if it is withheld. */
    public @Nullable Double median() {
        return estimate == null ? null : estimate.median();
    }
}
