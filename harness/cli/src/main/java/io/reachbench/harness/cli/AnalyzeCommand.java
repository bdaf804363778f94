package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.analysis.Analysis;
import io.reachbench.harness.analysis.AnalysisOutput;
import io.reachbench.harness.analysis.WorkloadAnalysis;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.output.ResultKind;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.text.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "analyze",
        description = {
            "Say what a workload or a trace is like, and whether a switch cache would help it.",
            "It makes one pass over the requests, and starts no servers."
        },
        footer = {
            "",
            "Examples:",
            "  ycsb analyze -P workloads/twitter/cluster18 -p servers=32",
            "  ycsb analyze -p trace=requests.csv.zst --slots 100,1000,10000"
        })
final class AnalyzeCommand extends Subcommand {
    private static final String CACHE = "farreach";

    @Option(names = "-P", paramLabel = "FILE", description = "Read properties from a file. Later files win.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "-p",
            paramLabel = "NAME=VALUE",
            description = "Set a property, such as trace, servers or cache.valuebytes.")
    List<String> assignments = new ArrayList<>();

    @Option(
            names = "--slots",
            paramLabel = "N",
            split = ",",
            description = "The cache sizes (default: 10 to 100000, and cache.size).")
    List<Integer> slots = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where analysis.json and the report go (default: a new folder in results).")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        Binding cache = ycsb.catalog().binding(CACHE);
        Configuration configuration = Configuration.read(files, assignments, ycsb.catalog());
        Settings settings = configuration.settingsFor(cache);
        settings.asMap().forEach(ycsb.messages.secrets()::learn);
        configuration.check(List.of(cache), List.of(), ycsb.catalog(), ycsb.messages::warn);
        if (!TraceWorkload.isNamedIn(settings) && WorkloadSettings.ALL.stream().noneMatch(settings::isSet)) {
            throw new BadInputException("name a workload with -P FILE, or a trace with -p trace=FILE");
        }
        String options = Stream.concat(
                        files.stream().map(file -> " -P " + ShellWords.quote(file.toString())),
                        assignments.stream()
                                .map(assignment -> " -p " + ShellWords.quote(Secrets.maskArgument(assignment))))
                .collect(Collectors.joining());
        try (OutputFolder folder = OutputFolder.open(out, ycsb.messages::say)) {
            folder.startAnew(ResultKind.ANALYSIS);
            Analysis analysis = WorkloadAnalysis.of(
                    TopologyBinding.of(cache).orElseThrow(),
                    settings,
                    Configuration.names(assignments, WorkloadSettings.OPERATION_COUNT),
                    slots,
                    options,
                    ycsb.messages::warn);
            AnalysisOutput.print(analysis, ycsb.out);
            ycsb.messages.say("Report: " + AnalysisOutput.save(analysis, folder.path()));
            ycsb.out.println(analysis.advice());
        }
        return 0;
    }
}
