package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.output.ResultKind;
import io.reachbench.harness.speed.MeasuredPeriod;
import io.reachbench.harness.speed.SpeedComparison;
import io.reachbench.harness.speed.SpeedResult;
import io.reachbench.harness.speed.SpeedRunner;
import io.reachbench.harness.speed.SpeedTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "speed",
        description = {
            "Measure the harness beside its peers, in interleaved pairs, and print the ratios.",
            "All contests take about an hour. A missed target is no failure, so the exit status is 0."
        },
        footer = {"", "Examples:", "  ycsb speed", "  ycsb speed driver echo --pairs 3"})
final class SpeedCommand extends Subcommand {
    private static final int MAX_PAIRS = 1000;
    private static final int MAX_SECONDS = 3600;

    @Parameters(
            paramLabel = "CONTEST",
            description =
                    "driver, cluster, echo, bmv2, server, skew, uniform, snapshots, redis or redis-ycsb (default: all).")
    List<String> names = new ArrayList<>();

    @Option(names = "--pairs", paramLabel = "N", description = "Pairs of runs (default: ${DEFAULT-VALUE}).")
    int pairs = 5;

    @Option(names = "--seconds", paramLabel = "N", description = "Measured in each run (default: ${DEFAULT-VALUE}).")
    int seconds = 10;

    /** On two cores, the JIT compiler is at work for about this long. */
    @Option(names = "--warmup", paramLabel = "N", description = "Seconds before that (default: ${DEFAULT-VALUE}).")
    int warmup = 12;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where speed.json goes (default: a new folder in results).")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        List<SpeedComparison> contests = names.isEmpty()
                ? List.of(SpeedComparison.values())
                : names.stream().map(SpeedComparison::named).distinct().toList();
        require("--pairs", pairs, 1, MAX_PAIRS);
        require("--seconds", seconds, 1, MAX_SECONDS);
        require("--warmup", warmup, 0, MAX_SECONDS);
        MeasuredPeriod period = new MeasuredPeriod(warmup, seconds);
        ycsb.interruption.defer();
        List<SpeedResult> results = new ArrayList<>();
        try (OutputFolder folder = OutputFolder.open(out, ycsb.messages::say)) {
            folder.startAnew(List.of(ResultKind.SPEED));
            Path file = folder.path().resolve("speed.json");
            for (SpeedComparison contest : contests) {
                try (SpeedRunner runner =
                        new SpeedRunner(folder.path(), period, ycsb.bindings().classPathEntries(), ycsb.messages)) {
                    results.add(SpeedResult.of(contest, pairs, runner, ycsb.messages));
                }
                SpeedTable.save(file, results, period);
            }
            ycsb.messages.say("Saved " + file);
        } finally {
            // What was measured before a failure or an interruption is worth having.
            if (!results.isEmpty()) {
                SpeedTable.print(ycsb.out, results, period);
            }
        }
        return 0;
    }

    private static void require(String option, int value, int min, int max) {
        if (value < min || value > max) {
            throw new BadInputException(option + " " + value + ": expected " + min + " to " + max);
        }
    }
}
