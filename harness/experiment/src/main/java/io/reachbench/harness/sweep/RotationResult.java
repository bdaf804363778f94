package io.reachbench.harness.sweep;

import io.reachbench.api.Role;
import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.results.RotationRecord;
import io.reachbench.harness.results.RotationRecord.Round;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the rounds of a rotation add up to.
 *
 * @param rounds first the busiest server alone, and then beside each other one
 * @param sharing whether the two servers of a round took turns on one core
 */
record RotationResult(int busiest, List<Round> rounds, boolean sharing) {
    /** Less than a capped run asks for, since a server's time in the kernel's receive path is not counted as work. */
    private static final double SATURATED = 0.8;

    /** @param sharing whether the two servers take turns on one core, so that they are saturated together */
    static Round round(int busiest, int server, double shareOfBusiest, Measurement measured, boolean sharing) {
        List<CounterSample.Part> servers = measured.growth().servers();
        double nanos = (double) Math.max(1, measured.periodNanos());
        double first = (double) servers.get(busiest).get(Metrics.PROCESS_NANOS) / nanos;
        double second = server == busiest ? 0 : (double) servers.get(server).get(Metrics.PROCESS_NANOS) / nanos;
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

    RotationRecord record(double surveyThroughput) {
        // The total stands for the servers' capacity if most rounds do.
        boolean saturated = 2 * roundsNotServerBound() < rounds.size();
        return new RotationRecord(
                busiest,
                saturated,
                roundsNotServerBound(),
                sharing,
                surveyThroughput,
                fromAlone(),
                atFullLoad(),
                rounds);
    }

    /** With B the busiest server's mean throughput: B, plus each other server's throughput scaled to that B. */
    double throughput() {
        return rounds.stream().mapToDouble(Round::busiestThroughput).average().orElse(0) * multiple();
    }

    /** The same sum with B taken from the first round, in which the busiest server shares nothing. */
    private double fromAlone() {
        return rounds.isEmpty() ? 0 : rounds.get(0).busiestThroughput() * multiple();
    }

    /** The same sum with B the busiest server's operations per second of its work: an estimate, not a measurement. */
    private @Nullable Double atFullLoad() {
        double work = rounds.stream().mapToDouble(Round::busiestUtilization).sum();
        double done = rounds.stream().mapToDouble(Round::busiestThroughput).sum();
        return work == 0 ? null : done / work * multiple();
    }

    private long roundsNotServerBound() {
        return rounds.stream().filter(round -> !round.serverBound()).count();
    }

    /** What a reader must know before quoting the total. */
    List<String> caveats(String binding) {
        List<String> caveats = new ArrayList<>();
        if (roundsNotServerBound() > 0) {
            caveats.add(String.format(
                    Locale.ROOT,
                    "%d of %d rounds of %s were not server-bound: the servers waited for the client or the switch, so"
                            + " the total understates what they can do.",
                    roundsNotServerBound(),
                    rounds.size(),
                    binding));
        }
        if (sharing && rounds.size() > 1) {
            caveats.add("The two servers of a round shared one core, which lowers the total, and the more so the more"
                    + " even their load. The estimate \"if it never waited\" is free of that.");
        }
        return caveats;
    }

    /** The whole rack's throughput as a multiple of the busiest server's. */
    private double multiple() {
        return 1
                + rounds.stream()
                        .filter(round -> round.busiestThroughput() > 0)
                        .mapToDouble(round -> round.rotatedThroughput() / round.busiestThroughput())
                        .sum();
    }
}
