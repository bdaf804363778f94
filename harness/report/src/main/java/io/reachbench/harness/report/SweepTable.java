package io.reachbench.harness.report;

import io.reachbench.harness.report.Grid.Column;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.Summary;
import io.reachbench.metrics.Metrics;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Prints a sweep: for each mode a table, with a row for each point and binding. */
public final class SweepTable {
    private record Line(Point point, Summary summary, Figures figures) {
        String gain(Function<String, Gain> ofBinding) {
            String binding = figures.first().binding();
            return binding.equals(summary.baseline()) ? "" : Cells.gain(ofBinding.apply(binding));
        }
    }

    private SweepTable() {}

    public static void print(PrintWriter out, Results results, MachineDescription machine) {
        out.println((results.title().isEmpty() ? "Sweep" : results.title()) + " (" + machine.cores() + " cores, "
                + machine.cpu() + ")");
        for (RunMode mode : Cells.MODES) {
            if (results.runs().stream().anyMatch(run -> run.mode() == mode)) {
                out.println();
                table(results, mode).print(out);
            }
        }
        if (!results.runs().isEmpty()) {
            out.println();
            Remarks.legend(results.points().stream().map(results::summary).toList(), true)
                    .print(out);
        }
        List<String> notes = notes(results);
        if (!notes.isEmpty()) {
            out.println();
            notes.forEach(out::println);
        }
        Diagnoses.print(out, results.runs());
        out.flush();
    }

    private static Grid table(Results results, RunMode mode) {
        List<Line> lines = new ArrayList<>();
        boolean normalized = false;
        for (Point point : results.points()) {
            Summary summary = results.summary(point);
            normalized |= summary.hasNormalizedGains();
            for (String binding : results.bindings()) {
                summary.figures(binding, mode).ifPresent(figures -> lines.add(new Line(point, summary, figures)));
            }
        }
        List<Column<Line>> columns = new ArrayList<>();
        for (String name : results.varied()) {
            columns.add(new Column<>(name, line -> line.point().values().getOrDefault(name, "")));
        }
        columns.add(new Column<>(mode.toString(), line -> line.figures().first().binding()));
        columns.addAll(Cells.figures(results.runs(), Line::figures));
        columns.add(new Column<>("window", line -> Cells.window(line.figures().first())));
        columns.add(new Column<>(
                "timeouts",
                line -> Cells.total(line.figures(), Metrics.TIMEOUTS).orElse(Cells.NONE)));
        columns.add(new Column<>("measured", mode == RunMode.SIMULATED, line -> SimulationText.cost(line.figures())));
        columns.add(new Column<>(
                "server.rate",
                mode == RunMode.CAPPED,
                line -> Cells.serverRate(line.figures().first())));
        columns.add(new Column<>(
                "gain",
                results.bindings().size() > 1,
                line -> line.gain(binding -> line.summary().gain(binding, mode))));
        columns.add(new Column<>("normalized", normalized, line -> line.gain(line.summary()::normalizedGain)));
        columns.add(new Column<>("", line -> Cells.marks(line.figures().marks())));
        return Grid.of(results.varied().size() + 1, columns, lines);
    }

    /** Each note once, after the points that it is about unless that is all of them. */
    private static List<String> notes(Results results) {
        Map<String, List<String>> places = new LinkedHashMap<>();
        for (Point point : results.points()) {
            List<String> notes = new ArrayList<>(Remarks.notes(results.summary(point), true));
            SimulationText.assumptions(results.summary(point)).forEach(text -> notes.add("Assumed: " + text));
            results.error(point).ifPresent(error -> notes.add("Failed: " + error));
            notes.forEach(note ->
                    places.computeIfAbsent(note, unused -> new ArrayList<>()).add(point.label()));
        }
        return places.entrySet().stream()
                .map(note -> note.getValue().size() == results.points().size()
                        ? note.getKey()
                        : String.join("; ", note.getValue()) + ": " + note.getKey())
                .toList();
    }
}
