package io.reachbench.harness.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a rotation came to its total. {@code fromAlone} and {@code atFullLoad} are other ways to add it up.
 *
 * @param rounds first the busiest server alone, and then beside each other one
 */
public record RotationRecord(
        int busiest,
        boolean saturated,
        long roundsNotServerBound,
        boolean sharedCore,
        double surveyThroughput,
        @Nullable Double fromAlone,
        @Nullable Double atFullLoad,
        List<Round> rounds) {
    /**
     * The busiest server beside one other, or alone. Throughputs are in op/s and include cache hits.
     *
     * @param server the other one, or the busiest itself
     * @param busiestUtilization the part of the time that the busiest server was at work
     * @param strayRequests those that reached any other server, which should be none
     */
    public record Round(
            int server,
            double busiestThroughput,
            double rotatedThroughput,
            double busiestUtilization,
            double rotatedUtilization,
            long strayRequests,
            boolean serverBound) {}

    RotationRecord withoutTotals() {
        return new RotationRecord(
                busiest, saturated, roundsNotServerBound, sharedCore, surveyThroughput, null, null, rounds);
    }
}
