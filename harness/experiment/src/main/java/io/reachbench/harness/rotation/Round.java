package io.reachbench.harness.rotation;

import io.reachbench.api.Role;
import io.reachbench.client.measure.Measurement;
import io.reachbench.metrics.CounterSample;
import java.util.List;

/**
 * One round: the busiest server beside one other, or alone. Throughputs are in op/s and include cache hits.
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
        boolean serverBound) {
    /** The counter in which a server totals its time at work. */
    static final String WORK_NANOS = "processNanos";

    /** Less than a capped run asks for, since a server's time in the kernel's receive path is not counted as work. */
    private static final double SATURATED = 0.8;

    /** @param sharing whether the two servers take turns on one core, so that they are saturated together */
    static Round of(int busiest, int server, double shareOfBusiest, Measurement measured, boolean sharing) {
        List<CounterSample.Part> servers = measured.growth().servers();
        double nanos = (double) Math.max(1, measured.periodNanos());
        double first = (double) servers.get(busiest).get(WORK_NANOS) / nanos;
        double second = server == busiest ? 0 : (double) servers.get(server).get(WORK_NANOS) / nanos;
        return new Round(
                server,
                measured.throughput() * shareOfBusiest,
                measured.throughput() * (1 - shareOfBusiest),
                first,
                second,
                servers.stream()
                        .filter(other -> other.index() != busiest && other.index() != server)
                        .mapToLong(other -> other.get(Role.REQUESTS))
                        .sum(),
                (sharing ? first + second : Math.max(first, second)) >= SATURATED);
    }
}
