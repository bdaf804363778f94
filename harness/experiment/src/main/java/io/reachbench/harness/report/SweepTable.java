package io.reachbench.harness.report;

import io.reachbench.harness.config.Installation;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.experiment.Summary;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints a sweep: for each mode a table, with a row for each point and binding. */
public final class SweepTable {
    private SweepTable() {}

    public static void print(PrintWriter out, Results results) {
        MachineDescription machine = Installation.machine();
        out.println((results.title().isEmpty() ? "Sweep" : results.title()) + " (" + machine.cores() + " cores, "
                + machine.cpu() + ")");
        for (RunMode mode : RunMode.values()) {
            if (results.runs().stream().anyMatch(run -> run.mode() == mode)) {
                out.println();
                table(results, mode).print(out);
            }
        }
        if (!results.runs().isEmpty()) {
            out.println();
            Remarks.legend(results.points().stream().map(results::summary).toList())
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
        Grid grid = new Grid(results.varied().size() + 1);
        List<String> heading = new ArrayList<>(results.varied());
        heading.add(mode.toString());
        heading.addAll(Cells.HEADINGS);
        heading.addAll(List.of("window", "timeouts"));
        if (mode == RunMode.CAPPED) {
            heading.add("server.rate");
        }
        if (results.bindings().size() > 1) {
            heading.addAll(List.of("gain", "normalized"));
        }
        heading.add("");
        grid.add(heading.toArray(String[]::new));
        for (Point point : results.points()) {
            Summary summary = results.summary(point);
            for (String binding : results.bindings()) {
                summary.figures(binding, mode).ifPresent(figures -> grid.add(row(point, summary, figures)));
            }
        }
        Cells.keepWhatApplies(grid, results.runs());
        grid.keepIf(hasNormalizedGains(results), "normalized");
        return grid;
    }

    private static boolean hasNormalizedGains(Results results) {
        return results.points().stream().map(results::summary).anyMatch(Summary::hasNormalizedGains);
    }

    private static String[] row(Point point, Summary summary, Figures figures) {
        SavedRun first = figures.first();
        List<String> cells = new ArrayList<>(point.values().values());
        cells.add(first.binding());
        cells.addAll(Cells.figures(figures));
        cells.addAll(List.of(
                Cells.window(first),
                first.texts("client").containsKey("timeouts") ? Cells.whole(figures.sum("/client/timeouts")) : "-"));
        if (first.mode() == RunMode.CAPPED) {
            cells.add(Cells.whole(first.number("/cap/rate")));
        }
        if (summary.bindings().size() > 1) {
            boolean baseline = first.binding().equals(summary.baseline());
            cells.add(baseline ? "" : Cells.gain(summary.gain(first.binding(), first.mode())));
            cells.add(baseline ? "" : Cells.gain(summary.normalizedGain(first.binding())));
        }
        cells.add(Cells.marks(figures.marks()));
        return cells.toArray(String[]::new);
    }

    /** Each note once, after the points that it is about unless that is all of them. */
    private static List<String> notes(Results results) {
        Map<String, List<String>> places = new LinkedHashMap<>();
        for (Point point : results.points()) {
            List<String> notes = new ArrayList<>(Remarks.notes(results.summary(point)));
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
