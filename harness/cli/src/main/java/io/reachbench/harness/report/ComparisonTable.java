package io.reachbench.harness.report;

import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.Gain;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Summary;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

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
        out.flush();
    }

    private void heading() {
        Grid grid = new Grid(2);
        describe(
                grid,
                "Workload",
                run -> TraceWorkload.orCore(run.trial().settings(), warning -> {})
                        .summary());
        describe(
                grid,
                "Servers",
                run -> Integer.toString(run.measured().growth().servers().size()));
        summary.runs().stream()
                .flatMap(run -> run.facts().keySet().stream())
                .distinct()
                .forEach(fact -> describe(grid, fact, run -> run.facts().getOrDefault(fact, "")));
        Machine machine = Machine.current();
        grid.add("Machine", machine.cores() + " cores, " + machine.cpu());
        grid.print(out);
    }

    /** Adds a row with the value, or with each binding's if they differ. */
    private void describe(Grid grid, String name, Function<RunResult, String> value) {
        Map<String, String> byBinding = new TreeMap<>();
        summary.runs().forEach(run -> byBinding.putIfAbsent(run.binding(), value.apply(run)));
        boolean same = byBinding.values().stream().distinct().count() == 1;
        byBinding.forEach((binding, text) -> {
            if (!text.isEmpty()
                    && (!same || binding.equals(summary.runs().get(0).binding()))) {
                grid.add(capitalized(words(name)), same ? text : binding + ": " + text);
            }
        });
    }

    private void figures() {
        Grid grid = new Grid(2);
        grid.add("mode", "binding", "op/s", "p50", "p99", "hit ratio", "busiest server", "window", "");
        for (Mode mode : Mode.values()) {
            for (String binding : summary.bindings()) {
                summary.figures(binding, mode)
                        .ifPresent(figures -> grid.add(
                                mode.toString(),
                                binding,
                                String.format(Locale.ROOT, "%,.0f", figures.throughput()),
                                duration(figures.latencyMicros(50)),
                                duration(figures.latencyMicros(99)),
                                percent(figures.hitRatio()),
                                figures.hasServers() ? percent(figures.busiestShare()) : "-",
                                outstanding(figures.runs().get(0)),
                                marks(figures, mode)));
            }
        }
        out.println();
        grid.print(out);
    }

    private void gains() {
        if (summary.bindings().size() < 2) {
            return;
        }
        Grid grid = new Grid(1);
        grid.add("gain over " + summary.baseline(), "uncapped", "capped", "normalized");
        summary.bindings().stream()
                .skip(1)
                .forEach(binding -> grid.add(
                        binding,
                        text(summary.gain(binding, Mode.UNCAPPED)),
                        text(summary.gain(binding, Mode.CAPPED)),
                        text(summary.normalizedGain(binding))));
        out.println();
        grid.print(out);
    }

    private void legend() {
        Grid grid = new Grid(2);
        if (firstRun(Mode.UNCAPPED).isPresent()) {
            grid.add("uncapped", "Flat out. What this machine really does, with all roles sharing its cores.");
        }
        firstRun(Mode.CAPPED)
                .ifPresent(run -> grid.add(
                        "capped",
                        String.format(
                                Locale.ROOT,
                                "Each server held to %,d op/s. Emulates a rack in which servers are the limit.",
                                run.serverRate())));
        if (summary.bindings().size() > 1) {
            grid.add("normalized", "Operations per request at the busiest server: the gain that load balance allows.");
        }
        grid.add("p50, p99", "The latency that half, and 99%, of the operations stayed within.");
        if (summary.runs().stream().anyMatch(run -> run.measured().paced())) {
            grid.add("from schedule", "Latency from when an operation was due, so with its wait to be issued.");
        }
        grid.add("hit ratio", "The share of requests that a cache answered without a server.");
        grid.add("busiest server", "The share of all operations that the most loaded server had to serve.");
        grid.add("window", "Operations outstanding at once. Latency includes their wait for each other.");
        out.println();
        grid.print(out);
    }

    private void notes() {
        List<String> notes = new ArrayList<>();
        for (Mode mode : Mode.values()) {
            for (String binding : summary.bindings()) {
                summary.figures(binding, mode).ifPresent(figures -> notes.add(counts(binding, mode, figures)));
                summary.figures(binding, mode)
                        .filter(figures -> figures.all(run -> run.measured().paced()))
                        .ifPresent(figures -> notes.add(fromSchedule(binding, mode, figures)));
            }
        }
        for (String binding : summary.bindings().subList(1, summary.bindings().size())) {
            Gain gain = summary.normalizedGain(binding);
            if (gain == Gain.Withheld.NOT_SERVER_BOUND) {
                notes.add("Not server-bound: a cache answered nearly everything. Use more records than it holds.");
            } else if (gain instanceof Gain.Ratio
                    && summary.normalizedOperations(binding) < Summary.ENOUGH_OPERATIONS) {
                notes.add(String.format(
                        Locale.ROOT,
                        "The normalized gain of %s rests on only %,d operations. It takes %,d to be steady.",
                        binding,
                        summary.normalizedOperations(binding),
                        Summary.ENOUGH_OPERATIONS));
            }
        }
        summary.runs().forEach(run -> notes.addAll(run.warnings()));
        out.println();
        notes.stream().distinct().forEach(out::println);
    }

    private static String counts(String binding, Mode mode, Figures figures) {
        Map<String, Long> counters = new TreeMap<>();
        long operations = 0;
        long failed = 0;
        for (RunResult run : figures.runs()) {
            operations += run.measured().operations();
            failed += run.measured().failed();
            run.measured().growth().sessionTotals().forEach((name, count) -> counters.merge(name, count, Long::sum));
        }
        return String.format(
                Locale.ROOT,
                "%s %s: %s%,d operations, %,d failed%s",
                mode,
                binding,
                figures.runs().size() == 1 ? "" : "median of " + figures.runs().size() + " runs; in all ",
                operations,
                failed,
                SHOWN_COUNTERS.stream()
                        .filter(counters::containsKey)
                        .map(counter -> String.format(Locale.ROOT, ", %,d %s", counters.get(counter), words(counter)))
                        .collect(Collectors.joining()));
    }

    private static String fromSchedule(String binding, Mode mode, Figures figures) {
        return String.format(
                Locale.ROOT,
                "%s %s: from schedule p50 %s, p99 %s; %,d unsent",
                mode,
                binding,
                duration(figures.intendedLatencyMicros(50)),
                duration(figures.intendedLatencyMicros(99)),
                figures.runs().stream()
                        .mapToLong(run -> run.measured().tally().unsent())
                        .sum());
    }

    private Optional<RunResult> firstRun(Mode mode) {
        return summary.runs().stream().filter(run -> run.mode() == mode).findFirst();
    }

    private static String marks(Figures figures, Mode mode) {
        List<String> marks = new ArrayList<>();
        if (!figures.all(run -> !run.measured().interrupted())) {
            marks.add("interrupted");
        } else if (mode == Mode.CAPPED && !figures.all(RunResult::saturated)) {
            marks.add("not saturated");
        }
        if (!figures.all(run -> run.failures().isEmpty())) {
            marks.add("failed");
        }
        if (!figures.all(run -> !run.missedTarget())) {
            marks.add("missed target");
        }
        if (!figures.all(run -> run.unsafeSettings().isEmpty())) {
            marks.add("unsafe");
        }
        return String.join(", ", marks);
    }

    private static String text(Gain gain) {
        if (gain instanceof Gain.Ratio ratio) {
            return String.format(Locale.ROOT, ratio.value() < 10 ? "%.2fx" : "%.1fx", ratio.value());
        }
        return switch ((Gain.Withheld) gain) {
            case NOT_MEASURED -> "-";
            case INTERRUPTED -> "interrupted";
            case FAILED -> "failed";
            case NOT_SATURATED -> "not saturated";
            case NOT_SERVER_BOUND -> "not server-bound";
        };
    }

    private static String outstanding(RunResult run) {
        return (run.plan().threads() == 1 ? "" : run.plan().threads() + " x ")
                + run.plan().window();
    }

    private static String words(String camelCase) {
        return camelCase.replaceAll("(?<=\\p{Lower})(?=\\p{Upper})", " ").toLowerCase(Locale.ROOT);
    }

    private static String capitalized(String name) {
        return name.isEmpty() ? name : Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, share > 0 && share < 0.1 ? "%.2f%%" : "%.1f%%", 100 * share);
    }

    private static String duration(double micros) {
        return micros < 1000
                ? String.format(Locale.ROOT, "%.0f us", micros)
                : String.format(Locale.ROOT, micros < 10_000 ? "%.2f ms" : "%,.1f ms", micros / 1000);
    }
}
