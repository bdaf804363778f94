package io.reachbench.harness.rotation;

import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.experiment.RunResult;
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
