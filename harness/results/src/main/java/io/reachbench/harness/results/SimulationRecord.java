package io.reachbench.harness.results;

import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a simulated run assumed, and what it had measured.
 *
 * @param bandwidth of each server's link, in bits a second
 * @param costMicros null if a request's cost was measured
 * @param packetMicros null if the replay went through a socket, or nothing was added to a fixed cost
 * @param syncers of each server, which matter only if the replay had syncs
 * @param replay null with a fixed cost
 */
public record SimulationRecord(
        double linkMicros,
        double switchMicros,
        double bandwidth,
        @Nullable Double costMicros,
        @Nullable Double packetMicros,
        int syncers,
        @Nullable Replay replay,
        List<Outage> faults) {
    /** The {@link #utilization} from which a server counts as the limit. */
    public static final double SATURATED = 0.9;

    /**
     * The real server whose times every simulated one was charged with. The totals are of the rounds that counted.
     *
     * @param records what it was loaded with
     * @param seconds its thread's work
     * @param syncs those beside that thread, which took {@code syncSeconds}
     * @param disturbed whether other threads took its core in most rounds
     * @param alone whether it took no turns with another binding's server, so that a drift of the machine is in their gain
     * @param engine the growth of the engine's counters
     */
    public record Replay(
            int server,
            long records,
            long requests,
            double seconds,
            long syncs,
            double syncSeconds,
            int rounds,
            boolean disturbed,
            boolean alone,
            Map<String, Long> engine) {
        public double microsPerRequest() {
            return 1e6 * seconds / (double) requests;
        }
    }

    /**
     * A role that was killed. The last two count from its restart, and are null for a server or if the run ended first.
     *
     * @param reopenedSeconds until the recovery had ended and the switch served again
     * @param refilledSeconds until the cached keys had their slots again
     */
    public record Outage(
            String role,
            double startSeconds,
            double downSeconds,
            @Nullable Double reopenedSeconds,
            @Nullable Double refilledSeconds) {}

    public double highestUtilization(List<CounterSample.Part> servers, double seconds) {
        return servers.stream()
                .mapToDouble(server -> utilization(server, seconds))
                .max()
                .orElse(0);
    }

    /** The largest part of a period for which a server's core, disk or link worked. */
    public double utilization(CounterSample.Part server, double seconds) {
        long link = Math.max(server.get(Metrics.LINK_IN_NANOS), server.get(Metrics.LINK_OUT_NANOS));
        long disk = server.get(Metrics.WAL_SYNCER_NANOS) / Math.max(1, syncers);
        return seconds == 0
                ? 0
                : Math.min(
                        1, (double) Math.max(server.get(Metrics.PROCESS_NANOS), Math.max(link, disk)) / 1e9 / seconds);
    }
}
