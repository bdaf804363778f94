package io.reachbench.harness.report;

import io.reachbench.harness.report.Grid.Column;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.Summary;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints a comparison so that it can be read without the manual: the figures, the gains, and what each means. */
public record ComparisonTable(PrintWriter out, Summary summary) {
    /** The client counters that tell whether a run was clean. The rest are in results.json. */
    private static final List<Metric> SHOWN_COUNTERS =
            List.of(Metrics.TIMEOUTS, Metrics.RETRIES, Metrics.FILTERED_REPLIES);

    /** Takes a summary with at least one run. */
    public static void print(PrintWriter out, Summary summary, MachineDescription machine, boolean verbose) {
        ComparisonTable table = new ComparisonTable(out, summary);
        table.headline();
        table.heading(machine, verbose);
        table.figures();
        table.gains();
        table.legend(verbose);
        out.println();
        if (verbose) {
            summary.figures().forEach(figures -> out.println(counts(figures)));
        }
        Remarks.notes(summary, verbose).forEach(out::println);
        if (verbose) {
            Diagnoses.print(out, summary.runs());
        } else {
            Diagnoses.alarms(summary.runs()).forEach(out::println);
            out.println("-v, or the report, says how each run was set up and what limited it.");
        }
        out.flush();
    }

    /** The answer that most users came for. */
    private void headline() {
        List<String> lines = new ArrayList<>();
        for (String binding : summary.compared()) {
            Gain gain = summary.gain(binding, RunMode.SIMULATED);
            Estimate estimate = gain.estimate();
            if (estimate != null) {
                List<RunRecord> runs = summary.figures(binding, RunMode.SIMULATED)
                        .orElseThrow()
                        .runs();
                int repeats = runs.size();
                lines.add(binding + " over " + summary.baseline() + " in a simulated rack: " + Cells.gain(gain)
                        + (repeats == 1
                                ? ", from one run"
                                : ", from " + Cells.times(estimate.min()) + " to " + Cells.times(estimate.max())
                                        + " in " + repeats + " repeats")
                        + " of " + Cells.whole((double) runs.get(0).operations()) + " operations");
            }
        }
        lines.forEach(out::println);
        if (!lines.isEmpty()) {
            out.println();
        }
    }

    private void heading(MachineDescription machine, boolean verbose) {
        Grid grid = new Grid(2);
        describe(grid, "Workload", RunRecord::workload);
        describe(grid, "Servers", run -> Integer.toString(run.serverOps().size()));
        summary.runs().stream()
                .flatMap(run -> run.facts().keySet().stream())
                .distinct()
                .filter(fact -> verbose)
                .forEach(fact -> describe(grid, fact, run -> run.facts().getOrDefault(fact, "")));

        grid.add("Machine", machine.cores() + " cores, " + machine.cpu());
        SimulationText.addTo(grid, summary);
        grid.print(out);
    }

    /** Adds a row with the value or, if they differ, one for each value with the bindings that have it. */
    private void describe(Grid grid, String name, Function<RunRecord, String> value) {
        Map<String, List<String>> byText = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (RunRecord run : summary.runs()) {
            if (!value.apply(run).isEmpty() && seen.add(run.binding())) {
                byText.computeIfAbsent(value.apply(run), text -> new ArrayList<>())
                        .add(run.binding());
            }
        }
        long present =
                summary.runs().stream().map(RunRecord::binding).distinct().count();
        String label = Cells.capitalized(Cells.words(name));
        byText.forEach((text, bindings) -> {
            grid.add(label, bindings.size() == present ? text : String.join(", ", bindings) + ": " + text);
        });
    }

    private boolean anyPartitioned() {
        return summary.runs().stream().anyMatch(RunRecord::partitioned);
    }

    private void figures() {
        List<Column<Figures>> columns = new ArrayList<>();
        columns.add(new Column<>("mode", row -> row.first().mode().toString()));
        columns.add(new Column<>("binding", row -> row.first().binding()));
        columns.addAll(Cells.figures(summary.runs(), row -> row));
        columns.add(new Column<>(
                "busiest server",
                anyPartitioned(),
                row -> row.first().partitioned()
                        ? Cells.share(row, run -> Objects.requireNonNullElse(run.busiestShare(), 0.0))
                        : Cells.NONE));
        columns.add(new Column<>("window", row -> Cells.window(row.first())));
        columns.add(new Column<>("", row -> Cells.marks(row.marks())));
        out.println();
        Grid.of(
                        2,
                        columns,
                        summary.figures().stream()
                                .sorted(Comparator.comparing(
                                        row -> Cells.MODES.indexOf(row.first().mode())))
                                .toList())
                .print(out);
    }

    private void gains() {
        if (summary.compared().isEmpty()) {
            return;
        }
        List<Column<String>> columns = new ArrayList<>();
        columns.add(new Column<>("gain over " + summary.baseline(), binding -> binding));
        for (RunMode mode : Cells.MODES) {

            columns.add(new Column<>(mode.toString(), summary.has(mode), each -> Cells.gain(summary.gain(each, mode))));
        }
        columns.add(new Column<>(
                "normalized", summary.hasNormalizedGains(), binding -> Cells.gain(summary.normalizedGain(binding))));
        out.println();
        Grid.of(1, columns, summary.compared()).print(out);
    }

    private void legend(boolean verbose) {
        Grid grid = Remarks.legend(List.of(summary), verbose);
        if (verbose && anyPartitioned()) {
            grid.add("busiest server", "The share of all requests that the most loaded server had to serve.");
        }
        out.println();
        grid.print(out);
    }

    private static String counts(Figures figures) {
        RunRecord first = figures.first();
        return first.mode() + " " + first.binding() + ": "
                + (figures.runs().size() == 1
                        ? ""
                        : "median of " + figures.runs().size() + " runs; in all ")
                + Cells.whole(figures.sum(RunRecord::operations)) + " operations, "
                + Cells.whole(figures.sum(RunRecord::failed)) + " failed"
                + (first.paced()
                        ? ", " + Cells.whole(figures.sum(run -> run.outcomes().unsent())) + " unsent"
                        : "")
                + SHOWN_COUNTERS.stream()
                        .flatMap(counter -> Cells.total(figures, counter)
                                .map(total -> ", " + total + " " + Cells.words(counter.name()))
                                .stream())
                        .collect(Collectors.joining());
    }
}
