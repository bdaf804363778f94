package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.experiment.InProcessRuntime;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.interop.BindingFinder;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.parts.ExperimentPart;
import io.reachbench.harness.results.Results;
import io.reachbench.p4.compiler.syntax.P4Exception;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. To add a command, extend {@link Subcommand} and list the class here. */
@Command(
        name = "ycsb",
        description = "ReachBench: a YCSB-style benchmark harness for key-value stores and in-switch caches.",
        subcommands = {
            CompareCommand.class,
            SweepCommand.class,
            AnalyzeCommand.class,
            ReproduceCommand.class,
            LoadCommand.class,
            RunCommand.class,
            ShellCommand.class,
            ReportCommand.class,
            DiffCommand.class,
            ClusterCommand.class,
            RoleCommand.Server.class,
            RoleCommand.Switch.class,
            RoleCommand.Controller.class,
            HostCommand.class,
            PartCommand.class,
            SnapshotCommand.class,
            PropertiesCommand.class,
            VerifyCommand.class,
            P4Command.class,
            NewCommand.class,
            DoctorCommand.class,
            BenchCommand.class,
            SpeedCommand.class,
            ClasspathCommand.class,
            CompletionCommand.class,
            HelpCommand.class,
        },
        footer = {
            "",
            "Options for the JVM go in -jvm-args '...' or JAVA_OPTS.",
            "Exit status: 0 success, 1 the run or a check failed, 2 bad input."
        },
        mixinStandardHelpOptions = true,
        versionProvider = Ycsb.Version.class,
        usageHelpWidth = 100,
        sortOptions = false,
        scope = ScopeType.INHERIT)
public final class Ycsb {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int UNSUPPORTED_P4 = 3;
    static final int TOO_NOISY = 3;

    private final List<String> classPaths = new ArrayList<>();

    private final BindingOptions bindingOptions = new BindingOptions();
    private final Catalog installed;
    final Interruption interruption;
    final Messages messages;

    /** Standard output, which is for results alone. */
    final PrintWriter out;

    /** What to make of the experiment, if another process has started this one for a part. */
    @Nullable
    ExperimentPart part;

    private List<String> arguments = List.of();
    private @Nullable BindingFinder bindings;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ReachBench " + Installation.version()};
        }
    }

    Ycsb(Catalog catalog, Interruption interruption, PrintWriter out, PrintWriter err) {
        installed = catalog;
        this.interruption = interruption;
        this.out = out;
        messages = new Messages(err, Installation.errorsGoToTerminal(), interruption);
    }

    /** A method, since picocli would start a list anew after the command's name. */
    @Option(
            names = "-cp",
            paramLabel = "JARS",
            scope = ScopeType.INHERIT,
            description =
                    "Where your own plug-ins or YCSB's bindings are: jars, directories or wildcards, joined by colons.")
    void addClassPath(String classPath) {
        classPaths.add(classPath);
    }

    public static void main(String[] args) {
        Interruption interruption = Interruption.bySignal();
        int status;
        try {
            PrintWriter out = new PrintWriter(System.out, true, Charset.defaultCharset());
            PrintWriter err = new PrintWriter(System.err, true, Charset.defaultCharset());
            Ycsb ycsb = new Ycsb(Catalog.installed(), interruption, out, err);
            status = ycsb.execute(args);
            if (status != ExitCode.OK && !ycsb.classPaths.isEmpty()) {
                Interruption.haltIfExitHangs(status);
            }
        } finally {
            interruption.commandEnded();
        }
        System.exit(status);
    }

    /** Runs a command and returns its exit status. */
    int execute(String... args) {
        arguments = List.of(args);
        arguments.forEach(messages.secrets()::learnArgument);
        Installation.jvmOptions().forEach(messages.secrets()::learnArgument);
        CommandLine line = new CommandLine(this)
                .setOut(out)
                .setErr(messages.writer())
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(this::start)
                .setParameterExceptionHandler((e, unused) -> refuse(e))
                .setExecutionExceptionHandler((e, command, parsed) -> report(e));
        line.getSubcommands().forEach((name, command) -> {
            if (BindingOptions.COMMANDS.contains(name)) {
                command.addMixin("bindings", bindingOptions);
            }
        });
        Objects.requireNonNull(line.getSubcommands().get(BenchCommand.NAME))
                .setUnmatchedOptionsArePositionalParams(true)
                .setStopAtPositional(true);
        if (args.length == 0) {
            line.usage(messages.writer());
            return BAD_INPUT;
        }
        try {
            int status = line.execute(withCommand(arguments));
            if (out.checkError()) {
                messages.error("cannot write to standard output");
                return status == ExitCode.OK ? FAILED : status;
            }
            return status == ExitCode.OK && interruption.requested() ? FAILED : status;
        } catch (OutOfMemoryError e) {
            messages.error("out of memory (" + e.getMessage() + "). Give the JVM more with -jvm-args -Xmx2g");
            return FAILED;
        } finally {
            out.flush();
        }
    }

    Catalog catalog() {
        return bindings().catalog();
    }

    /** Loads the code on {@code -cp} when it is first called. */
    BindingFinder bindings() {
        if (bindings == null) {
            bindings = new BindingFinder(installed, classPaths, bindingOptions.dbClass);
        }
        return bindings;
    }

    TrialRuntime inProcess() {
        return new InProcessRuntime(bindings()::isRegisteredByUser, interruption::overdue);
    }

    List<String> arguments() {
        return arguments;
    }

    Path save(OutputFolder folder, Results results) {
        return folder.save(results, messages.secrets(), arguments, interruption.requested(), messages.warnings());
    }

    private int start(ParseResult parsed) {
        for (CommandLine command : parsed.asCommandLineList()) {
            if (command.getCommand() instanceof Subcommand subcommand) {
                subcommand.ycsb = this;
            }
        }
        return new RunLast().execute(parsed);
    }

    /** YCSB's own main class takes {@code -t} or {@code -load} and no command. */
    private static String[] withCommand(List<String> given) {
        int first = 0;
        while (first + 2 < given.size() && given.get(first).equals("-cp")) {
            first += 2;
        }
        List<String> words = new ArrayList<>(given);
        int run = given.lastIndexOf("-t");
        int load = given.lastIndexOf("-load");
        if (given.get(first).startsWith("-")
                && Math.max(run, load) >= 0
                && !given.contains("run")
                && !given.contains("load")) {
            words.add(first, run > load ? "run" : "load");
        }
        return words.toArray(String[]::new);
    }

    private int refuse(ParameterException e) {
        messages.error(String.valueOf(e.getMessage()));
        UnmatchedArgumentException.printSuggestions(e, messages.writer());
        messages.say("See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return BAD_INPUT;
    }

    private int report(Exception e) {
        if (e instanceof P4Exception refusal) {
            out.flush();
            messages.say(String.valueOf(e.getMessage()));
            return refusal.unsupported() ? UNSUPPORTED_P4 : BAD_INPUT;
        }
        if (!(e instanceof BadInputException || e instanceof RunFailedException)) {
            // A fault of ours or of a binding, for which a stack trace is the right report.
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            messages.say(messages.secrets().maskMessage(trace.toString().stripTrailing()));
            return FAILED;
        }
        messages.error(String.valueOf(e.getMessage()));
        return e instanceof BadInputException ? BAD_INPUT : FAILED;
    }
}
