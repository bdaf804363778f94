package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.remote.ShellWords;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs {@code bin/ycsb} for a test, in this JVM or as a process.
 *
 * <p>A command is given as words with single spaces between them. Each {@code {}} stands for the next of the values
 * that follow, which may hold spaces: {@code ycsb("report {}", folder).exits(0)}.
 */
public final class Cli {
    private final List<Binding> addedBindings;
    private final Predicate<String> interruptWhen;

    private Cli(List<Binding> addedBindings, Predicate<String> interruptWhen) {
        this.addedBindings = addedBindings;
        this.interruptWhen = interruptWhen;
    }

    /** Runs a command in this JVM, with the installed bindings. */
    public static CommandResult ycsb(String words, Object... values) {
        return with().run(words, values);
    }

    /** For commands in this JVM that have these bindings as well as the installed ones. */
    public static Cli with(Binding... bindings) {
        return new Cli(List.of(bindings), err -> false);
    }

    /** Prepares a command for a JVM of its own: for tests of signals, standard input, the heap and other limits. */
    public static Launch process(String words, Object... values) {
        return Launch.ofMain(Ycsb.class, arguments(words, values));
    }

    /** Writes a {@code bin/ycsb} under {@code home} that runs the shell command {@code first} and then this build. */
    static Path installIn(Path home, String first) throws IOException {
        String java = process("").jvmOption(Launch.QUICK_START).command().stream()
                .map(ShellWords::quote)
                .collect(Collectors.joining(" "));
        String classPath = ShellWords.quote(System.getProperty("java.class.path"));
        return installScriptIn(home, first + "\nexport CLASSPATH=" + classPath + "\nexec " + java + " \"$@\"");
    }

    /** Writes a {@code bin/ycsb} under {@code home} that is just this shell script. */
    static Path installScriptIn(Path home, String script) throws IOException {
        Path program = Files.createDirectories(home.resolve("bin")).resolve("ycsb");
        Files.writeString(program, "#!/bin/sh\n" + script + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        return home;
    }

    /** Splits a command into its arguments, and puts the values in. */
    public static List<String> arguments(String words, Object... values) {
        Deque<Object> left = new ArrayDeque<>(List.of(values));
        return words.isEmpty()
                ? List.of()
                : Stream.of(words.split(" ", -1))
                        .map(word -> word.contains("{}")
                                ? word.replace("{}", left.remove().toString())
                                : word)
                        .toList();
    }

    /** Presses Ctrl-C once the condition holds. It is given all of standard error, each time that a line is added. */
    Cli interruptedWhen(Predicate<String> condition) {
        return new Cli(addedBindings, condition);
    }

    public CommandResult run(String words, Object... values) {
        return runPrintingTo(new StringWriter(), words, values);
    }

    CommandResult runPrintingTo(Writer out, String words, Object... values) {
        Interruption interruption = new Interruption();
        StringWriter err = new StringWriter() {
            @Override
            public void flush() {
                if (interruptWhen.test(toString())) {
                    interruption.request();
                }
            }
        };
        List<Binding> bindings = new ArrayList<>(Catalog.installed().bindings());
        bindings.addAll(addedBindings);
        int status = new Ycsb(new Catalog(bindings), interruption, new PrintWriter(out), new PrintWriter(err))
                .execute(arguments(words, values).toArray(String[]::new));
        return new CommandResult(status, out.toString(), err.toString());
    }
}
