package io.reachbench.harness.results;

import java.util.List;

/** One binding's figure over the baseline's, or the reason why such a ratio would mislead. */
public sealed interface Gain {
    Gain NOT_MEASURED = new Withheld(RunMark.NOT_MEASURED);

    /**
     * Over the repeats, each of which gives one ratio.
     *
     * @param marks of either binding's runs, which go wherever the ratio does
     */
    record Ratio(Estimate estimate, List<RunMark> marks) implements Gain {
        public double value() {
            return estimate.median();
        }
    }

    record Withheld(RunMark why) implements Gain {}
}
