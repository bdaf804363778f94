package io.reachbench.harness.rotation;

import io.reachbench.api.Role;
import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.experiment.RunRecordBuilder;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.results.RotationRecord;
import io.reachbench.harness.results.RotationRecord.Round;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/**
 * A finished rotation.
 *
 * @param survey the run of the whole workload that found the busiest server
 * @param rounds first that server alone, and then beside each other one
 * @param merged the rounds' operations, latencies and errors
 * @param sharing whether the two servers of a round took turns on one core
 * @param losses and {@code paused} are as in {@link RunResult}, for the survey and the rounds together
 */
public record RotationResult(
        RunResult survey,
        int busiest,
        List<Round> rounds,
        Measurement merged,
        boolean sharing,
        List<String> warnings,
        List<String> losses,
        Duration paused) {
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

    /** The survey's record, in which the rounds replace the throughput, the operations and their latency. */
    public RunRecordBuilder record() {
        RotationRecord rotation = new RotationRecord(
                busiest,
                saturated(),
                roundsNotServerBound(),
                sharing,
                survey.measured().throughput(),
                fromAlone(),
                atFullLoad().isPresent() ? atFullLoad().getAsDouble() : null,
                rounds);
        return new RunRecordBuilder(survey).rotation(rotation, throughput(), merged, paused, losses, caveats());
    }

    /** With B the busiest server's mean throughput: B, plus each other server's throughput scaled to that B. */
    public double throughput() {
        return rounds.stream().mapToDouble(Round::busiestThroughput).average().orElse(0) * multiple();
    }

    /** The same sum with B taken from the first round, in which the busiest server shares nothing. */
    public double fromAlone() {
        return rounds.isEmpty() ? 0 : rounds.get(0).busiestThroughput() * multiple();
    }

    /** The same sum with B the busiest server's operations per second of its work: an estimate, not a measurement. */
    public OptionalDouble atFullLoad() {
        double work = rounds.stream().mapToDouble(Round::busiestUtilization).sum();
        double done = rounds.stream().mapToDouble(Round::busiestThroughput).sum();
        return work == 0 ? OptionalDouble.empty() : OptionalDouble.of(done / work * multiple());
    }

    public long roundsNotServerBound() {
        return rounds.stream().filter(round -> !round.serverBound()).count();
    }

    /** Whether the total stands for the servers' capacity, as it does if most rounds do. */
    public boolean saturated() {
        return 2 * roundsNotServerBound() < rounds.size();
    }

    /** The warnings given on the way, and what a reader must know before quoting the total. */
    public List<String> caveats() {
        List<String> caveats = new ArrayList<>(warnings);
        if (merged.interrupted() || !losses.isEmpty()) {
            // There is no total to qualify.
            return caveats;
        }
        if (roundsNotServerBound() > 0) {
            caveats.add(String.format(
                    Locale.ROOT,
                    "%d of %d rounds of %s were not server-bound: the servers waited for the client or the switch, so"
                            + " the total understates what they can do.",
                    roundsNotServerBound(),
                    rounds.size(),
                    survey.binding()));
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
