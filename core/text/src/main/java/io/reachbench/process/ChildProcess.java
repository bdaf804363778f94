package io.reachbench.process;

import io.reachbench.api.RunFailedException;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A program that this process has started. Its output is always read, so that it never blocks on a full pipe, and the
 * first megabyte is kept. Every failure is a {@link RunFailedException} that names the program.
 *
 * <p>Every user of the machine can read a command line, so pass secrets by the environment or by {@link #send}.
 */
public final class ChildProcess implements AutoCloseable {
    private static final int MAX_OUTPUT_BYTES = 1 << 20;
    /** A caller that takes lines needs only the start again, and may have hundreds of children. */
    private static final int MAX_DELIVERED_BYTES = 1 << 16;

    private static final long MAX_POLL_MILLIS = 100;
    private static final long KILL_LIMIT_SECONDS = 60;

    /** A grandchild, such as a connection that ssh keeps for later, may hold the output open after the child has ended. */
    private static final long DRAIN_MILLIS = 2000;

    /** How a program ended, and what it printed, without white space at either end. */
    public record Result(int status, String output) {}

    private final String name;
    private final Process process;
    private final @Nullable File outputFile;
    private final long outputFileOffset;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream() {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            int room = (deliversLines ? MAX_DELIVERED_BYTES : MAX_OUTPUT_BYTES) - count;
            super.write(bytes, offset, Math.min(length, room));
        }
    };
    private final Thread outputReader;
    private final Thread errorReader;
    private final boolean deliversLines;

    private ChildProcess(
            String name,
            ProcessBuilder command,
            @Nullable Consumer<String> outputLines,
            @Nullable Consumer<String> errorLines) {
        this.name = name;
        outputFile = command.redirectOutput().file();
        outputFileOffset = outputFile != null && command.redirectOutput().type() == ProcessBuilder.Redirect.Type.APPEND
                ? outputFile.length()
                : 0;
        deliversLines = outputLines != null;
        try {
            process = command.start();
        } catch (IOException e) {
            throw new RunFailedException("cannot start " + name + ": " + e.getMessage(), e);
        }
        outputReader = DaemonThreads.start("child-output", () -> read(process.getInputStream(), outputLines));
        errorReader = DaemonThreads.start("child-errors", () -> read(process.getErrorStream(), errorLines));
    }

    /** @param name what error messages call the program */
    public static ChildProcess start(String name, ProcessBuilder command) {
        return new ChildProcess(name, command, null, null);
    }

    /** Also passes on each line of standard output and of standard error, on a thread for each. */
    public static ChildProcess start(
            String name, ProcessBuilder command, Consumer<String> outputLines, Consumer<String> errorLines) {
        return new ChildProcess(name, command, outputLines, errorLines);
    }

    /** Runs a program to its end. It is killed, with its own children, if it takes longer than {@code limit}. */
    public static Result run(String name, ProcessBuilder command, Duration limit) {
        try (ChildProcess child = start(name, command)) {
            child.closeInput();
            if (!child.awaitExit(limit, () -> false)) {
                throw new RunFailedException(name + " did not finish in " + limit.toSeconds() + " s");
            }
            return new Result(child.exitStatus(), child.output().strip());
        }
    }

    /**
     * Changes the command to run in a session of its own, where the system has {@code setsid}. A Ctrl-C at our terminal
     * then does not reach it, so it can be stopped in order. Its process id is the same either way.
     */
    public static ProcessBuilder detached(ProcessBuilder command) {
        Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(tool -> new File(tool).canExecute())
                .findFirst()
                .ifPresent(tool -> command.command().add(0, tool));
        return command;
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Writes to its standard input. Returns false if it no longer reads; its status and output then say why. */
    public boolean send(String text) {
        try {
            process.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
            return true;
        } catch (IOException ended) {
            return false;
        }
    }

    public void closeInput() {
        // This fails only if it has stopped reading already.
        IOUtils.closeQuietly(process.getOutputStream());
    }

    /** The start of what it has printed so far, on both streams or into the file that its output is redirected to. */
    public String output() {
        if (outputFile == null) {
            return output.toString(StandardCharsets.UTF_8);
        }
        try (InputStream in = new FileInputStream(outputFile)) {
            in.skipNBytes(outputFileOffset);
            return new String(in.readNBytes(MAX_OUTPUT_BYTES), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new RunFailedException("cannot read the output of " + name + ": " + e.getMessage(), e);
        }
    }

    /** Returns whether it has ended. It is left running if {@code limit} passes or {@code stop} holds first. */
    public boolean awaitExit(Duration limit, BooleanSupplier stop) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            // The pauses grow, so that a long wait takes no CPU from a measurement.
            for (long pause = 1;
                    !process.waitFor(pause, TimeUnit.MILLISECONDS);
                    pause = Math.min(pause + 1, MAX_POLL_MILLIS)) {
                if (stop.getAsBoolean() || System.nanoTime() - deadline > 0) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Waits, without a limit, until it has ended and its output has been read. */
    public int exitStatus() {
        try {
            int status = process.waitFor();
            // A caller that takes lines must get them all before it learns of the end.
            outputReader.join(deliversLines ? 0 : DRAIN_MILLIS);
            errorReader.join(DRAIN_MILLIS);
            return status;
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Passes the {@link #exitStatus} to {@code action}, on another thread. */
    public void onExit(IntConsumer action) {
        DaemonThreads.start("child-exit", () -> action.accept(exitStatus()));
    }

    /** Sends SIGTERM and closes its input. Does not wait. */
    public void terminate() {
        handle().destroy();
        closeInput();
    }

    /** Sends SIGKILL, closes its input, and waits up to a minute for its end. What it has printed can still be read. */
    public void kill() {
        handle().destroyForcibly();
        closeInput();
        process.onExit()
                .completeOnTimeout(process, KILL_LIMIT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    /** Kills it and its descendants, unless it has ended. */
    @Override
    public void close() {
        if (isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            kill();
        }
    }

    private void read(InputStream stream, @Nullable Consumer<String> lines) {
        try (InputStream in = new TeeInputStream(stream, output)) {
            if (lines == null) {
                in.transferTo(OutputStream.nullOutputStream());
            } else {
                new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))
                        .lines()
                        .forEach(lines);
            }
        } catch (IOException | UncheckedIOException closed) {
            // What was read before still counts, and the exit status tells the rest.
        }
    }

    private RunFailedException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new RunFailedException("interrupted while waiting for " + name, e);
    }
}
