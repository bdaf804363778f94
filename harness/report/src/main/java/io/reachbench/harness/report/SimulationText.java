package io.reachbench.harness.report;

import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.harness.results.Summary;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says of simulated runs what was measured and what was assumed. */
public final class SimulationText {
    private SimulationText() {}

    /** For one run. */
    public static String describe(SimulationRecord simulation) {
        SimulationRecord.Replay replay = simulation.replay();
        return (replay == null
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                "Measured: %,d requests of server %d, which was loaded with %,d records, took %s each on a real core%s%s. Every server is charged with those times. ",
                                replay.requests(),
                                replay.server(),
                                replay.records(),
                                micros(replay.microsPerRequest()),
                                replay.syncs() == 0
                                        ? ""
                                        : ", and a sync beside it "
                                                + micros(1e6 * replay.syncSeconds() / (double) replay.syncs()),
                                replay.alone() ? "" : ", in turns with the other bindings' servers"))
                + "Assumed: " + assumed(simulation);
    }

    /** Adds a row for each, for the simulated runs of one point. */
    static void addTo(Grid grid, Summary summary) {
        List<Figures> simulated = summary.figures().stream()
                .filter(figures -> figures.first().simulation() != null)
                .toList();
        String measured = simulated.stream()
                .filter(figures -> replay(figures.first()) != null)
                .map(figures -> cost(figures) + " under " + figures.first().binding())
                .collect(Collectors.joining(", "));
        if (!measured.isEmpty()) {
            grid.add("Measured", "A request at the busiest server, on a real core and engine: " + measured + ".");
        }
        assumptions(summary).forEach(text -> grid.add("Assumed", text));
    }

    /** The median of what a request took on the measured server. */
    static String cost(Figures figures) {
        return replay(figures.first()) == null
                ? Cells.NONE
                : micros(figures.median(SimulationText::replay, SimulationRecord.Replay::microsPerRequest));
    }

    static List<String> assumptions(Summary summary) {
        return summary.runs().stream()
                .flatMap(run -> Stream.ofNullable(run.simulation()))
                .map(SimulationText::assumed)
                .distinct()
                .toList();
    }

    private static SimulationRecord.@Nullable Replay replay(RunRecord run) {
        return run.simulation() == null ? null : run.simulation().replay();
    }

    private static String assumed(SimulationRecord simulation) {
        return "A core and a disk for each server"
                + (simulation.costMicros() == null ? "" : ", " + micros(simulation.costMicros()) + " a request")
                + (simulation.packetMicros() == null
                        ? ""
                        : ", " + micros(simulation.packetMicros()) + " for its packets")
                + ", links of " + micros(simulation.linkMicros()) + " and " + plain(simulation.bandwidth() / 1e9)
                + " Gbit/s, no limit in clients or switch.";
    }

    private static String micros(double micros) {
        return plain(micros) + " us";
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
