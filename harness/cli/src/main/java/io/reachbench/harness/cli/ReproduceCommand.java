package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.reproduce.Reproduction;
import io.reachbench.harness.reproduce.ReproductionFile;
import io.reachbench.harness.reproduce.ReproductionSize;
import io.reachbench.harness.reproduce.ReproductionTable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reproduce",
        description = {
            "Run a paper's experiments in a simulated rack, and draw the results over its authors'.",
            "It takes up to an hour, 6 GB of memory and 6 GB of disk. The same command with the same --out resumes it."
        },
        footer = {"", "Examples:", "  ycsb reproduce farreach --quick", "  ycsb reproduce farreach --out results/paper"
        })
final class ReproduceCommand extends Subcommand {
    private static final String PAPER = "farreach";

    @Parameters(paramLabel = "PAPER", description = "Which paper: " + PAPER + ".")
    String paper = "";

    @Option(
            names = "--quick",
            description = "A tenth of the records and of the periods, and shorter runs: under 10 minutes.")
    boolean quick;

    @Option(names = "--out", paramLabel = "DIR", description = "Where the results go (default: results/DATE-TIME).")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        if (!paper.equalsIgnoreCase(PAPER)) {
            throw new BadInputException("there is no reproduction of '" + paper + "'. The only one is " + PAPER);
        }
        ReproductionSize size = quick ? ReproductionSize.QUICK : ReproductionSize.FULL;
        ycsb.interruption.defer();
        try (OutputFolder folder = OutputFolder.open(out, ycsb.messages::say)) {
            Reproduction reproduction =
                    new Reproduction(size, folder, ycsb.catalog(), ycsb.inProcess(), ycsb::save, ycsb.messages);
            ReproductionFile file = reproduction.run();
            ycsb.messages.say("");
            ReproductionTable.print(ycsb.out, file);
            reproduction.failures().forEach(ycsb.messages::error);
            if (ycsb.interruption.requested()) {
                ycsb.out.println("The reproduction was interrupted. To resume it, repeat the command with --out "
                        + folder.path());
            }
            ycsb.messages.say("Report: " + folder.path().resolve("report.html"));
            return file.complete() ? 0 : Ycsb.FAILED;
        }
    }
}
