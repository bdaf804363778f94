package io.reachbench.harness.experiment;

/** One binding's figure over the baseline's, or the reason why such a ratio would mislead. */
public sealed interface Gain {
    /** Over the repeats, each of which gives one ratio. */
    record Ratio(Estimate estimate) implements Gain {
        public double value() {
            return estimate.median();
        }
    }

    enum Withheld implements Gain {
        NOT_MEASURED,
        INTERRUPTED,
        FAILED,
        /** In a capped run or a rotation, something other than the busiest server was the limit. */
        NOT_SATURATED,
        /** A cache answered nearly everything, so the servers' load says nothing about capacity. */
        NOT_SERVER_BOUND,
        /** A search found no rate that kept the p99 within its limit. */
        MISSED_P99
    }
}
