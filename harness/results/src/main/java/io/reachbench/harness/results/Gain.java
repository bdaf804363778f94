package io.reachbench.harness.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One binding's figure over the baseline's, or the reason why such a ratio would mislead. */
public sealed interface Gain {
    Gain NOT_MEASURED = new Withheld(RunMark.NOT_MEASURED);

    /**
     * Over the repeats, each of which gives one ratio.
     *
     * @param marks of either binding's runs, which go wherever the ratio does
     */
    record Ratio(Estimate estimate, List<RunMark> marks) implements Gain {
        @Override
        public Double median() {
            return estimate.median();
        }

        @Override
        public @Nullable RunMark why() {
            return null;
        }
    }

    record Withheld(RunMark why) implements Gain {
        @Override
        public @Nullable Double median() {
            return null;
        }

        @Override
        public List<RunMark> marks() {
            return List.of();
        }
    }

    /** Null if it is withheld. */
    @Nullable
    Double median();

    List<RunMark> marks();

    /** Why it is withheld, or null if it is not. */
    @Nullable
    RunMark why();
}
