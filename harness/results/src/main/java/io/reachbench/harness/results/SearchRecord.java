package io.reachbench.harness.results;

import java.util.List;

/**
 * A search for the highest rate that keeps the p99 within {@code p99Micros}.
 *
 * @param flatOut the throughput without a target
 */
public record SearchRecord(long p99Micros, boolean met, double flatOut, List<Step> steps) {
    /** One rate that was tried. */
    public record Step(double target, double throughput, long p99Micros, boolean met) {}
}
