package io.reachbench.harness.jmh;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.text.FileErrors;
import io.reachbench.text.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs the benchmarks of this package with JMH's own options. */
public final class JmhRunner {
    private JmhRunner() {}

    /** @param notes is told where earlier result files are moved */
    public static void run(List<String> arguments, Consumer<String> notes) throws IOException {
        String[] args = arguments.toArray(String[]::new);
        try {
            CommandLineOptions options = new CommandLineOptions(args);
            if (onlyLists(options)) {
                Main.main(args);
                return;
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
            keepEarlierResults(options, notes);
            new Runner(chosen.build()).run();
        } catch (CommandLineOptionException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        } catch (NoBenchmarksException e) {
            throw new BadInputException(
                    "no benchmark matches '" + String.join(" ", arguments) + "'; `ycsb bench -l` lists them", e);
        } catch (RunnerException e) {
            throw new RunFailedException(String.valueOf(e.getMessage()), e);
        }
    }

    private static void keepEarlierResults(CommandLineOptions options, Consumer<String> notes) {
        String usual = options.getResultFormat().hasValue()
                ? Defaults.RESULT_FILE_PREFIX + "."
                        + options.getResultFormat().get().name().toLowerCase(Locale.ROOT)
                : "";
        EarlierFiles earlier = new EarlierFiles(notes);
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
