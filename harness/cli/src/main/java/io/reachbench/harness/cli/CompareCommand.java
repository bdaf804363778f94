package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.experiment.Comparison;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Summary;
import io.reachbench.harness.report.ComparisonTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "compare",
        description = {
            "Run one workload against several bindings and print their gains.",
            "Each run gets fresh data, which is loaded first if the workload reads. Without -P, the workload is"
                    + " workloads/skewed-writes."
        },
        footer = {
            "",
            "Examples:",
            "  ycsb compare",
            "  ycsb compare -p partition=range -p insertorder=striped --repeat 3",
            "  ycsb compare -P workloads/workloadb -p fieldcount=1 -p recordcount=1e6 -p operationcount=1e6"
        })
final class CompareCommand implements Callable<Integer> {
    private static final List<Path> DEFAULT_WORKLOAD = List.of(Path.of("workloads", "skewed-writes"));
    private static final int MAX_REPEATS = 100;

    @ParentCommand
    Ycsb ycsb;

    @Parameters(
            paramLabel = "BINDING",
            description = "The systems under test. Gains are over the first (default: nocache farreach).")
    List<String> names = new ArrayList<>();

    @Mixin
    WorkloadOptions options;

    @Option(
            names = "--modes",
            paramLabel = "MODE",
            split = ",",
            defaultValue = "uncapped,capped",
            description = "Which runs to make (default: ${DEFAULT-VALUE}).")
    Set<Mode> modes;

    @Option(names = "--repeat", paramLabel = "N", description = "Make each run N times, in turns, and show medians.")
    int repeats = 1;

    @Option(names = "--out", paramLabel = "DIR", description = "Where results.json goes (default: results/DATE-TIME).")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        List<Binding> bindings = ycsb.bindings()
                .compared(names.isEmpty() ? List.of("nocache", "farreach") : names, ycsb.messages()::warn);
        check(bindings);
        Configuration configuration = options.configure(ycsb, bindings, DEFAULT_WORKLOAD);
        OutputSettings.ALL.stream()
                .filter(configuration.shared()::isSet)
                .forEach(setting ->
                        ycsb.messages().warn("The property " + setting.name() + " is for load and run only."));
        Comparison comparison = new Comparison(bindings, configuration, modes, repeats, ycsb.messages());
        List<RunResult> runs = new ArrayList<>();
        Summary summary = new Summary(bindings.stream().map(Binding::name).toList(), runs);
        ycsb.interruption().defer();
        try (OutputFolder folder = out == null ? OutputFolder.fresh() : OutputFolder.at(out)) {
            try {
                comparison.run(folder.path(), run -> {
                    runs.add(run);
                    folder.save(ycsb, summary);
                });
            } finally {
                report(summary, folder);
            }
        }
        return runs.stream().allMatch(run -> run.failures().isEmpty()) ? 0 : Ycsb.FAILED;
    }

    private void check(List<Binding> bindings) {
        if (Set.copyOf(bindings).size() < bindings.size()) {
            throw new BadInputException("a binding is named twice in '" + String.join(" ", names) + "'; see --repeat");
        }
        if (repeats < 1 || repeats > MAX_REPEATS) {
            throw new BadInputException("--repeat " + repeats + ": expected a number from 1 to " + MAX_REPEATS);
        }
        if (modes.isEmpty()) {
            throw new BadInputException("--modes: expected uncapped, capped or both");
        }
    }

    private void report(Summary summary, OutputFolder folder) {
        if (summary.runs().isEmpty()) {
            return;
        }
        Messages messages = ycsb.messages();
        messages.say("");
        ComparisonTable.print(ycsb.out(), summary);
        if (ycsb.interruption().requested()) {
            ycsb.out().println("The comparison was interrupted, so it is incomplete.");
        }
        for (RunResult run : summary.runs()) {
            run.failures().forEach(failure -> messages.error(run.mode() + " " + run.binding() + ": " + failure));
        }
        messages.say("Saved " + folder.save(ycsb, summary));
    }
}
