package io.reachbench.harness.report;

import io.reachbench.harness.config.Installation;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.experiment.Summary;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.RunMode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a comparison so that it can be read without the manual: the figures, the gains, and what each means. */
public final class ComparisonTable {
    /** The client counters that tell whether a run was clean. The rest are in results.json. */
    private static final List<String> SHOWN_COUNTERS = List.of("timeouts", "retries", "filteredReplies");

    private final PrintWriter out;
    private final Summary summary;

    private ComparisonTable(PrintWriter out, Summary summary) {
        this.out = out;
        this.summary = summary;
    }

    /** Takes a summary with at least one run. */
    public static void print(PrintWriter out, Summary summary) {
        ComparisonTable table = new ComparisonTable(out, summary);
        table.heading();
        table.figures();
        table.gains();
        table.legend();
        table.notes();
        Diagnoses.print(out, summary.runs());
        out.flush();
    }

    private void heading() {
        Grid grid = new Grid(2);
        describe(grid, "Workload", run -> run.json().path("workload").asText());
        describe(grid, "Servers", run -> Integer.toString(run.list("serverOps").size()));
        summary.runs().stream()
                .flatMap(run -> run.texts("facts").keySet().stream())
                .distinct()
                .forEach(fact -> describe(grid, fact, run -> run.texts("facts").getOrDefault(fact, "")));
        MachineDescription machine = Installation.machine();
        grid.add("Machine", machine.cores() + " cores, " + machine.cpu());
        grid.print(out);
    }

    /** Adds a row with the value or, if they differ, one for each value with the bindings that have it. */
    private void describe(Grid grid, String name, Function<SavedRun, String> value) {
        Map<String, String> byBinding = new LinkedHashMap<>();
        summary.runs().forEach(run -> byBinding.putIfAbsent(run.binding(), value.apply(run)));
        Map<String, List<String>> byText = byBinding.keySet().stream()
                .collect(Collectors.groupingBy(
                        binding -> byBinding.getOrDefault(binding, ""), LinkedHashMap::new, Collectors.toList()));
        byText.forEach((text, bindings) -> {
            if (!text.isEmpty()) {
                grid.add(
                        Cells.capitalized(Cells.words(name)),
                        byText.size() == 1 ? text : String.join(", ", bindings) + ": " + text);
            }
        });
    }

    private boolean anyPartitioned() {
        return summary.runs().stream().anyMatch(SavedRun::partitioned);
    }

    private void figures() {
        Grid grid = new Grid(2);
        grid.add(Stream.of(List.of("mode", "binding"), Cells.HEADINGS, List.of("busiest server", "window", ""))
                .flatMap(List::stream)
                .toArray(String[]::new));
        for (Figures figures : summary.figures()) {
            SavedRun first = figures.first();
            List<String> cells = new ArrayList<>(List.of(first.mode().toString(), first.binding()));
            cells.addAll(Cells.figures(figures));
            cells.add(
                    first.partitioned() && figures.withheld().isEmpty()
                            ? Cells.percent(figures.median("/busiestShare"))
                            : Cells.NONE);
            cells.add(Cells.window(first));
            cells.add(Cells.marks(figures.marks()));
            grid.add(cells.toArray(String[]::new));
        }
        Cells.keepWhatApplies(grid, summary.runs());
        grid.keepIf(anyPartitioned(), "busiest server");
        out.println();
        grid.print(out);
    }

    private void gains() {
        if (summary.bindings().size() < 2) {
            return;
        }
        List<RunMode> modes = Arrays.stream(RunMode.values())
                .filter(mode -> summary.runs().stream().anyMatch(run -> run.mode() == mode))
                .toList();
        Grid grid = new Grid(1);
        grid.add(row("gain over " + summary.baseline(), modes.stream().map(RunMode::toString), "normalized"));
        summary.bindings().stream()
                .skip(1)
                .forEach(binding -> grid.add(row(
                        binding,
                        modes.stream().map(mode -> Cells.gain(summary.gain(binding, mode))),
                        Cells.gain(summary.normalizedGain(binding)))));
        grid.keepIf(summary.hasNormalizedGains(), "normalized");
        out.println();
        grid.print(out);
    }

    private void legend() {
        Grid grid = Remarks.legend(List.of(summary));
        if (anyPartitioned()) {
            grid.add("busiest server", "The share of all requests that the most loaded server had to serve.");
        }
        out.println();
        grid.print(out);
    }

    private void notes() {
        out.println();
        summary.figures().forEach(figures -> out.println(counts(figures)));
        Remarks.notes(summary).forEach(out::println);
    }

    private static String counts(Figures figures) {
        SavedRun first = figures.first();
        return first.mode() + " " + first.binding() + ": "
                + (figures.runs().size() == 1
                        ? ""
                        : "median of " + figures.runs().size() + " runs; in all ")
                + Cells.whole(figures.sum("/operations")) + " operations, "
                + Cells.whole(figures.sum("/failed")) + " failed"
                + (first.paced() ? ", " + Cells.whole(figures.sum("/outcomes/unsent")) + " unsent" : "")
                + SHOWN_COUNTERS.stream()
                        .filter(first.texts("client")::containsKey)
                        .map(name -> ", " + Cells.whole(figures.sum("/client/" + name)) + " " + Cells.words(name))
                        .collect(Collectors.joining());
    }

    private static String[] row(String first, Stream<String> middle, String last) {
        return Stream.concat(Stream.concat(Stream.of(first), middle), Stream.of(last))
                .toArray(String[]::new);
    }
}
