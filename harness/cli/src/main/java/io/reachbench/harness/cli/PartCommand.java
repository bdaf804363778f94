package io.reachbench.harness.cli;

import io.reachbench.harness.parts.ExperimentPart;
import io.reachbench.process.DaemonThreads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = ExperimentPart.COMMAND,
        hidden = true,
        description = "Make a part of an experiment, for --until or --scheduler.")
final class PartCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "DIR")
    Path folder;

    @Parameters(index = "1", arity = "1", split = ",", paramLabel = "POINT")
    List<Integer> points;

    @Parameters(index = "2", paramLabel = "REPEAT")
    int repeat;

    @Override
    public Integer call() {
        String[] arguments = ExperimentPart.inheritedArguments();
        ycsb.part = new ExperimentPart(folder, points, repeat);
        if (repeat != ExperimentPart.ALL_REPEATS) {
            ycsb.messages.relay();
            DaemonThreads.start("parent", this::stopAtEndOfInput);
        }
        return ycsb.execute(arguments);
    }

    /** The parent holds the other end for as long as it wants the repeat. */
    private void stopAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException ended) {
            // The same as its end.
        }
        ycsb.interruption.request();
    }
}
