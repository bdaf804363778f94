package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = BenchCommand.NAME,
        description = "Run the JMH benchmarks of the harness's own hot paths.",
        footer = {"", "Examples:", "  ycsb bench -l", "  ycsb bench KeyGenerator -prof gc"})
final class BenchCommand implements Callable<Integer> {
    static final String NAME = "bench";

    @Parameters(
            paramLabel = "JMH_OPTION",
            description = "Patterns that choose benchmarks, and JMH's options, which `ycsb bench -- -h` lists.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        String[] args = arguments.toArray(String[]::new);
        try {
            CommandLineOptions options = new CommandLineOptions(args);
            if (onlyLists(options)) {
                Main.main(args);
                return 0;
            }
            // JMH would leave its forked JVM running if only this process got the signal.
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
            new Runner(new OptionsBuilder()
                            .parent(options)
                            .shouldFailOnError(options.shouldFailOnError().orElse(true))
                            .build())
                    .run();
            return 0;
        } catch (CommandLineOptionException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        } catch (NoBenchmarksException e) {
            throw new BadInputException(
                    "no benchmark matches '" + String.join(" ", arguments) + "'; `ycsb bench -l` lists them", e);
        } catch (RunnerException e) {
            throw new RunFailedException(String.valueOf(e.getMessage()), e);
        }
    }

    private static boolean onlyLists(CommandLineOptions options) {
        return options.shouldHelp()
                || options.shouldList()
                || options.shouldListWithParams()
                || options.shouldListProfilers()
                || options.shouldListResultFormats();
    }
}
