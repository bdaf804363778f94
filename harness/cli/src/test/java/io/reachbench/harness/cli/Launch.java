package io.reachbench.harness.cli;

import io.reachbench.harness.config.Installation;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that a test is about to start. {@link Cli#process} makes one for a command of ours. */
public final class Launch {
    /** Halves the processor time of a JVM that lives for a second or two. */
    public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final ProcessBuilder builder;

    /** How many words at the end of the command are a main class and its arguments. */
    private final int mainWords;

    private Launch(ProcessBuilder builder, int mainWords) {
        this.builder = builder;
        this.mainWords = mainWords;
    }

    /** Any program. */
    public static Launch of(List<String> command) {
        return new Launch(new ProcessBuilder(new ArrayList<>(command)), 0);
    }

    /** A main class, in a JVM with this one's options and class path. */
    public static Launch ofMain(Class<?> main, List<String> arguments) {
        return new Launch(Installation.child(main.getName(), arguments), 1 + arguments.size());
    }

    /** Adds an option after this JVM's own, so that it overrides them. */
    public Launch jvmOption(String option) {
        builder.command().add(builder.command().size() - mainWords, option);
        return this;
    }

    /** Sets the working directory. */
    public Launch in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Launch environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Launch input(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    /** Sends standard output somewhere other than to the result. */
    Launch output(Redirect destination) {
        builder.redirectOutput(destination);
        return this;
    }

    /** Starts it through a program that takes a command as its last arguments. */
    public Launch under(List<String> wrapper) {
        builder.command().addAll(0, wrapper);
        return this;
    }

    /** Sets a limit, as in {@code "-n 256"}. */
    Launch ulimit(String limit) {
        return under(List.of("sh", "-c", "ulimit " + limit + " && exec \"$@\"", "sh"));
    }

    List<String> command() {
        return List.copyOf(builder.command());
    }

    public RunningCommand start() {
        return new RunningCommand(builder);
    }

    /** Starts it and waits for its end. */
    public CommandResult run() {
        try (RunningCommand running = start()) {
            return running.finish();
        }
    }
}
