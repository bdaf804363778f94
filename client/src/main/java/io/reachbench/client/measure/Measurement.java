package io.reachbench.client.measure;

import io.reachbench.api.Role;
import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import io.reachbench.metrics.CounterSample;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * What one run measured.
 *
 * @param periodNanos the length of the measured period
 * @param growth of the counters over that period
 * @param warmupFailures failed operations that are not in the tally because they were issued during the warm-up
 * @param interrupted whether the user ended the run early
 * @param errors what went wrong apart from single operations, such as a session that could not be closed
 */
public record Measurement(
        long periodNanos,
        OutcomeTally tally,
        CounterSample growth,
        long warmupFailures,
        boolean interrupted,
        List<String> errors) {

    public double seconds() {
        return periodNanos / 1e9;
    }

    /** How long the sessions took to close. They all close at once, after the measured period. */
    public long closingNanos() {
        return 1000 * tally.micros(key -> key.timing() == Timing.CLEANUP).getMaxValue();
    }

    /** As {@link #throughput}, over the period and the closing, in which a binding does the work that it put off. */
    public double overallThroughput() {
        return periodNanos == 0 ? 0 : tally.answeredInPeriod() * 1e9 / (double) (periodNanos + closingNanos());
    }

    /** The operations issued after the warm-up. */
    public long operations() {
        return tally.operations().count(status -> true);
    }

    public long failed() {
        return tally.operations().count(status -> !status.answered());
    }

    public Outcomes outcomes() {
        long unknown = tally.operations().count(Status.UNKNOWN::equals);
        return new Outcomes(operations() - failed(), failed() - unknown, unknown, tally.unsent());
    }

    /** The operations that did not find their record. */
    public long missing() {
        return tally.operations().count(status -> status == Status.NOT_FOUND)
                + tally.steps().count(Action.READ, Status.NOT_FOUND);
    }

    /** Operations answered within the measured period, per second. */
    public double throughput() {
        return periodNanos == 0 ? 0 : tally.answeredInPeriod() / seconds();
    }

    /** The latency of the answered operations. */
    public Histogram latencyMicros() {
        return tally.operations().micros(action -> true, Status::answered);
    }

    /** Whether operations had times at which they were due. */
    public boolean paced() {
        return tally.unsent() + tally.of(Timing.SCHEDULED_OPERATION).count(status -> true) > 0;
    }

    /** The latency of the answered operations from when they were due. Empty unless the run was {@link #paced}. */
    public Histogram intendedLatencyMicros() {
        return tally.of(Timing.SCHEDULED_OPERATION).micros(action -> true, Status::answered);
    }

    /** The client requests that each server served within the measured period. */
    public List<Long> serverRequests() {
        return growth.servers().stream()
                .map(server -> server.get(Role.REQUESTS))
                .toList();
    }
}
