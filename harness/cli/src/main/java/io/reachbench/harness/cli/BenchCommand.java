package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.text.FileErrors;
import io.reachbench.text.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = BenchCommand.NAME,
        description = "Run the JMH benchmarks of the harness's own hot paths.",
        footer = {"", "Examples:", "  ycsb bench -l", "  ycsb bench KeyGenerator -prof gc"})
final class BenchCommand implements Callable<Integer> {
    static final String NAME = "bench";

    @ParentCommand
    Ycsb ycsb;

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
            ChainedOptionsBuilder chosen = new OptionsBuilder()
                    .parent(options)
                    .shouldFailOnError(options.shouldFailOnError().orElse(true));
            // JMH prints this JVM's options and puts them on its forks' command lines. No benchmark needs a password.
            List<String> inherited = Installation.jvmOptions();
            String[] harmless = inherited.stream()
                    .filter(option -> Secrets.maskArgument(option).equals(option))
                    .toArray(String[]::new);
            if (harmless.length < inherited.size() && !options.getJvmArgs().hasValue()) {
                chosen.jvmArgs(harmless);
            }
            keepEarlierResults(options);
            new Runner(chosen.build()).run();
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

    private void keepEarlierResults(CommandLineOptions options) {
        String usual = options.getResultFormat().hasValue()
                ? Defaults.RESULT_FILE_PREFIX + "."
                        + options.getResultFormat().get().name().toLowerCase(Locale.ROOT)
                : "";
        EarlierFiles earlier = new EarlierFiles(ycsb.messages()::say);
        for (String file :
                List.of(options.getResult().orElse(usual), options.getOutput().orElse(""))) {
            try {
                earlier.keep(Path.of(file));
            } catch (IOException e) {
                throw new BadInputException("cannot keep the earlier " + file + ": " + FileErrors.reason(e), e);
            }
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
