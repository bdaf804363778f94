package io.reachbench.harness.experiment;

/** One binding's figure over the baseline's, or the reason why such a ratio would mislead. */
public sealed interface Gain {
    record Ratio(double value) implements Gain {}

    enum Withheld implements Gain {
        NOT_MEASURED,
        INTERRUPTED,
        FAILED,
        /** In a capped run, something other than the busiest server was the limit. */
        NOT_SATURATED,
        /** A cache answered nearly everything, so the servers' load says nothing about capacity. */
        NOT_SERVER_BOUND
    }
}
