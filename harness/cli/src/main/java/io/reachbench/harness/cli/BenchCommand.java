package io.reachbench.harness.cli;

import io.reachbench.harness.jmh.JmhRunner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = BenchCommand.NAME,
        description = "Run the JMH benchmarks of the harness's own hot paths.",
        footer = {"", "Examples:", "  ycsb bench -l", "  ycsb bench KeyGenerator -prof gc"})
final class BenchCommand extends Subcommand {
    static final String NAME = "bench";

    @Parameters(
            paramLabel = "JMH_OPTION",
            description = "Patterns that choose benchmarks, and JMH's options, which `ycsb bench -- -h` lists.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        JmhRunner.run(arguments, ycsb.messages::say);
        return 0;
    }
}
