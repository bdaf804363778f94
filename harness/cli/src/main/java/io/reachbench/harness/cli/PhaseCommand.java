package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.harness.experiment.InsertOffsetLock;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Preflight;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.output.ResultKind;
import io.reachbench.harness.report.Diagnoses;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.ycsb.YcsbOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code load} and {@code run} share: one phase against one binding, printed as YCSB prints it. */
@Command
abstract class PhaseCommand extends Subcommand {
    @Mixin
    TargetOptions options;

    @Option(names = "--out", paramLabel = "DIR", description = "Also save results.json in this folder.")
    @Nullable
    Path out;

    @Option(names = "-t", description = "YCSB's flag for run. It stands for the command if there is none.")
    boolean runFlag;

    @Option(names = "-load", description = "YCSB's flag for load, likewise.")
    boolean loadFlag;

    int perform(Trial trial, boolean eraseFirst) {
        Preflight.check(trial);

        boolean profile = options.workload.profile;
        Messages messages = ycsb.messages;
        boolean load = trial.phase() == Phase.LOAD;
        if (load ? runFlag : loadFlag) {
            messages.warn((load ? "-t" : "-load") + " has no effect: as in YCSB's bin/ycsb, the command decides.");
        }
        ycsb.interruption.defer();
        try (OutputFolder folder = out == null && !profile ? null : options.workload.folder(ycsb, out);
                YcsbOutput output = new YcsbOutput(trial.settings(), messages::warn, messages::say);
                InsertOffsetLock inserts = new InsertOffsetLock(messages::warn)) {
            if (folder != null) {
                folder.startAnew(ResultKind.RUN);
            }
            if (eraseFirst) {
                trial.runtime().erase(trial.binding(), trial.settings());
            }
            if (!trial.loadsFirst()) {
                messages.step(trial.announcement());
            }

            if (profile && !trial.runtime().hasLocalClients(trial.settings())) {
                messages.warn(
                        "--profile does not record clients on hosts. Add jvm=-XX:StartFlightRecording=... to the cluster file.");
            }

            Consumer<RunResult> slowClose = soFar -> saveSoFar(soFar, output, folder);
            TrialRunner runner = new TrialRunner(
                    inserts.apply(trial, messages::say), messages, output.collector(), output::progress, slowClose);
            RunResult result;
            Runnable stopProfiling =
                    folder != null && profile ? trial.runtime().profileRoles(folder.path(), messages::warn) : () -> {};
            try {
                result = runner.run();
            } finally {
                stopProfiling.run();
            }
            return report(result, output, folder);
        }
    }

    private int report(RunResult result, YcsbOutput output, @Nullable OutputFolder folder) {
        Messages messages = ycsb.messages;
        Binding binding = result.trial().binding();
        result.facts().forEach((name, value) -> messages.say(name + ": " + value));
        if (result.mode() == RunMode.CAPPED) {
            messages.say("This is a capped run: server.rate emulates the servers' capacity.");
        }
        messages.eraseBar();
        List<String> unwritten = output.finish(
                result, () -> binding instanceof StockBinding stock ? stock.measured() : List.of(), ycsb.out);
        ycsb.out.flush();
        RunRecord record = result.record();
        Diagnoses.lines(record.diagnosis()).forEach(messages::say);
        unwritten.forEach(messages::error);
        record.failures().forEach(messages::error);
        if (folder != null) {
            messages.say("Saved " + ycsb.save(folder, Results.of(record)));
        }
        return record.failures().isEmpty() && unwritten.isEmpty() ? 0 : Ycsb.FAILED;
    }

    private void saveSoFar(RunResult soFar, YcsbOutput output, @Nullable OutputFolder folder) {
        Messages messages = ycsb.messages;
        messages.say("Waiting for " + soFar.binding() + " to close. Measured so far: "
                + soFar.measured().operations() + " operations in "
                + soFar.measured().periodNanos() / 1_000_000 + " ms, with a median latency of "
                + soFar.measured().latencyMicros().getValueAtPercentile(50) + " us.");
        try {
            output.saveForNow(soFar);
            if (folder != null) {
                var unused = ycsb.save(folder, Results.of(soFar.record()));
            }
        } catch (RunFailedException e) { // The final save is tried all the same, and fails the command.
            messages.warn(String.valueOf(e.getMessage()));
        }
    }
}
