package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Summary;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.report.YcsbText;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** What {@code load} and {@code run} share: one phase against one binding, printed as YCSB prints it. */
@Command
abstract class PhaseCommand {
    @ParentCommand
    Ycsb ycsb;

    @Parameters(paramLabel = "BINDING", description = "The system under test, such as nocache or farreach.")
    String bindingName;

    @Mixin
    WorkloadOptions options;

    @Option(names = "--out", paramLabel = "DIR", description = "Also save results.json in this folder.")
    @Nullable
    Path out;

    int perform(Phase phase, boolean eraseFirst) {
        Binding binding = ycsb.catalog().binding(bindingName);
        Trial trial = Trial.of(
                binding, options.configure(ycsb, List.of(binding), List.of()).settingsFor(binding), phase);
        Messages messages = ycsb.messages();
        ycsb.interruption().defer();
        try (OutputFolder folder = out == null ? null : OutputFolder.at(out)) {
            if (eraseFirst) {
                binding.erase(trial.settings());
            }
            messages.step(binding.name() + ": " + (phase == Phase.LOAD ? "loading the records" : "running")
                    + (trial.extent().endless()
                            ? " until Ctrl-C, since neither operationcount nor maxexecutiontime is set"
                            : ""));
            RunResult result = trial.run(messages);
            result.facts().forEach((name, value) -> messages.say(name + ": " + value));
            if (result.mode() == Mode.CAPPED) {
                messages.say("This is a capped run: server.rate emulates the servers' capacity.");
            }
            messages.eraseBar();
            YcsbText.print(ycsb.out(), result);
            result.failures().forEach(messages::error);
            if (folder != null) {
                messages.say("Saved " + folder.save(ycsb, new Summary(List.of(binding.name()), List.of(result))));
            }
            return result.failures().isEmpty() ? 0 : Ycsb.FAILED;
        }
    }
}
