package io.reachbench.harness.experiment;

import io.reachbench.api.Status;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.Latencies;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.workload.Action;
import io.reachbench.metrics.Metrics;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * Tells from a shared cluster's counters whether it served other clients during a run. Counts per server are then not
 * the run's.
 */
final class OtherClients {
    /** The servers' counters are read over the network, a little before and after the period. */
    private static final double READING_SECONDS = 0.1;

    private static final double TOLERATED_SHARE = 0.02;

    private OtherClients() {}

    /** The fact's text, if the servers counted more requests than the run can have made. */
    static Optional<String> find(RunPlan plan, Measurement measured) {
        Latencies operations = measured.tally().operations();
        long served = measured.serverRequests().stream().reduce(0L, Long::sum);
        long own = measured.operations()
                - measured.tally().hitsInPeriod()
                + Arrays.stream(Status.values())
                        .mapToLong(status -> operations.count(Action.READ_MODIFY_WRITE, status))
                        .sum()
                + Metrics.RETRIES.in(measured.growth().sessionTotals());
        double slack = 2.0 * plan.threads() * plan.window()
                + READING_SECONDS * measured.throughput()
                + TOLERATED_SHARE * (double) own;
        return operations.count(Action.SCAN, Status.OK) == 0 && (double) (served - own) > slack
                ? Optional.of(String.format(
                        Locale.ROOT,
                        "about %,d of the servers' %,d requests were not this run's",
                        served - own,
                        served))
                : Optional.empty();
    }
}
