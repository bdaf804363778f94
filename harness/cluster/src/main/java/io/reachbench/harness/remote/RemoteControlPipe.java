package io.reachbench.harness.remote;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import io.reachbench.process.DaemonThreads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/**
 * Controls a command on another host through its launcher's standard input, which is a named pipe here. A later command
 * can write a signal into that pipe, so nothing needs to find a process by its id on the other host. And when the
 * launcher ends, the command is killed, so none is left behind.
 */
public record RemoteControlPipe(Path pipe) {
    /** The signals that can be sent. */
    public enum Signal {
        TERM,
        KILL,
        STOP,
        CONT
    }

    /**
     * Starts {@code ycsb ARGUMENTS} on a host, and returns its launcher. That ends when the command has, with its status.
     *
     * @param outlivesUs whether it goes on after this process has ended
     * @param starter starts the launcher's command line, once for each attempt to log in
     */
    public ChildProcess start(
            RemoteHost host,
            List<String> arguments,
            byte[] input,
            boolean outlivesUs,
            Function<ProcessBuilder, ChildProcess> starter) {
        // A launcher that has the pipe open for writing too never sees its end.
        String redirect = outlivesUs ? "exec \"$@\" <>\"$0\"" : "exec \"$@\" <\"$0\"";
        return Logins.open(host, () -> {
            ProcessBuilder command = host.shell();
            command.command()
                    .addAll(
                            0,
                            List.of(
                                    "/bin/sh",
                                    "-c",
                                    redirect,
                                    pipe.toAbsolutePath().toString()));
            RandomAccessFile ourEnd = create();
            ChildProcess launcher;
            try {
                launcher = starter.apply(command);
            } catch (RunFailedException e) {
                IOUtils.closeQuietly(ourEnd);
                throw e;
            }
            // On another thread, because a long script does not fit the pipe, and a launcher that fails never reads it.
            DaemonThreads.start(
                    "control-pipe-" + host.name(),
                    () -> feed(ourEnd, launcher, host.controlledScript(arguments, input)));
            return launcher;
        });
    }

    /** Does not wait for the signal to arrive. One that is sent before the command has started may be lost. */
    public void send(Signal signal) {
        try (RandomAccessFile out = open()) {
            out.write((signal + "\n").getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            throw new RunFailedException("cannot send SIG" + signal + " through " + pipe + ": " + e.getMessage(), e);
        }
    }

    /** Call it once the launcher has ended. A pipe that is left would block whoever copies its directory. */
    public void remove() {
        var unused = pipe.toFile().delete();
    }

    private RandomAccessFile create() {
        remove();
        ChildProcess.Result made = ChildProcess.run(
                "mkfifo",
                new ProcessBuilder("mkfifo", "-m", "600", pipe.toAbsolutePath().toString()),
                Duration.ofMinutes(1));
        if (made.status() != 0) {
            throw new RunFailedException("cannot create " + pipe + ": " + made.output());
        }
        try {
            return open();
        } catch (IOException e) {
            throw new RunFailedException("cannot open " + pipe + ": " + e.getMessage(), e);
        }
    }

    /** Writes the script, and keeps the pipe open for as long as the launcher runs. */
    private static void feed(RandomAccessFile ourEnd, ChildProcess launcher, String script) {
        try (ourEnd) {
            ourEnd.write(script.getBytes(StandardCharsets.UTF_8));
            launcher.exitStatus();
        } catch (IOException e) {
            launcher.close();
        }
    }

    /** Opening a pipe for reading as well never waits for a reader. */
    private RandomAccessFile open() throws IOException {
        return new RandomAccessFile(pipe.toFile(), "rw");
    }
}
