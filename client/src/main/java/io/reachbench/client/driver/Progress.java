package io.reachbench.client.driver;

import io.reachbench.client.measure.TallyCollector;

/**
 * The state of a run that is under way.
 *
 * @param elapsedNanos since the measured period began, so negative during the warm-up
 * @param operations that have ended since then
 * @param fraction of the run that is done, or 0 if it has no limit
 * @param last whether the run is over and the collector complete
 */
public record Progress(long elapsedNanos, long operations, double fraction, boolean last, TallyCollector collector) {
    static Progress of(RunPlan.Extent extent, long elapsedNanos, long operations, TallyCollector collector) {
        double byCount = extent.operations() == 0 ? 0 : (double) operations / extent.operations();
        double byTime = extent.time().isZero()
                ? 0
                : (double) elapsedNanos / extent.time().toNanos();
        return new Progress(elapsedNanos, operations, Math.min(1, Math.max(byCount, byTime)), false, collector);
    }
}
