package io.reachbench.harness.simulation.replay;

import io.reachbench.client.driver.RunPlan;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.harness.simulation.ServiceTimes;
import io.reachbench.harness.simulation.SimulationSettings;

/**
 * How much of a server's life is replayed. An engine slows as its files pile up, so that should be as much as the run has.
 *
 * @param warmupShare the first part, whose times are left out
 */
record ReplayLength(long requests, double warmupShare) {
    /** Even a shorter run is measured with this many. */
    static final long FEWEST = 20_000;

    /** Enough to fill a default memtable, so that no phase of one stands for all. */
    private static final long USUAL = 500_000;

    /** About a gigabyte of datagrams. */
    private static final long MOST = 4_000_000;

    /** It compiles the code and fills the caches. */
    private static final double LEAST_WARMUP = 0.1;

    private static final double MOST_WARMUP = 0.5;

    static ReplayLength of(RackModel steady, Survey survey, RunPlan.Extent run) {
        double warmup = (double) run.warmup().toNanos()
                / ServiceTimes.assumed(steady.settings()).meanNanosPerRequest();
        double inPeriod = Math.min(MOST, survey.requestsAtBusiest(steady.settings(), run));
        long least = run.operations() == 0 ? USUAL : Math.max(FEWEST, Math.min(USUAL, run.operations()));
        long requests = steady.settings()
                .get(SimulationSettings.REPLAY)
                .map(Integer::longValue)
                .orElse(Math.min(MOST, Math.max(least, (long) (warmup + inPeriod))));
        return new ReplayLength(
                requests,
                Math.max(LEAST_WARMUP, Math.min(MOST_WARMUP, warmup / Math.max((double) requests, warmup + inPeriod))));
    }
}
