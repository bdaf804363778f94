package io.reachbench.harness.remote;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Holds a command on another host by its launcher's standard input, which is a named pipe here. A later command can write a
 * signal into that pipe, so nothing needs to find a process by its id on the other host. And when the launcher ends, the
 * command is killed, so none is left behind.
 */
public record RemoteControlPipe(Path pipe) {
    private static final int MAX_LOGIN_BYTES = 1 << 20;

    /** What can be sent down it. */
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
     */
    public Process start(RemoteHost host, List<String> arguments, byte[] input, Path log, boolean outlivesUs)
            throws IOException {
        return Logins.open(host, () -> {
            long before = log.toFile().length();
            return new Logged(startOnce(host, arguments, input, log, outlivesUs), log, before);
        });
    }

    /** A launcher whose output follows the first {@code offset} bytes of a log. */
    private record Logged(Process launcher, Path log, long offset) implements Logins.Attempt {
        @Override
        public String output() throws IOException {
            try (InputStream in = Files.newInputStream(log)) {
                in.skipNBytes(offset);
                return new String(in.readNBytes(MAX_LOGIN_BYTES), Charset.defaultCharset());
            }
        }
    }

    private Process startOnce(RemoteHost host, List<String> arguments, byte[] input, Path log, boolean outlivesUs)
            throws IOException {
        Files.deleteIfExists(pipe);
        Process mkfifo = new ProcessBuilder(
                        "mkfifo", "-m", "600", pipe.toAbsolutePath().toString())
                .redirectErrorStream(true)
                .start();
        String complaint = new String(mkfifo.getInputStream().readAllBytes(), Charset.defaultCharset());
        if (mkfifo.onExit().join().exitValue() != 0) {
            throw new IOException(complaint.strip());
        }
        // A launcher that has the pipe open for writing too never sees its end.
        String redirect = outlivesUs ? "exec \"$@\" <>\"$0\"" : "exec \"$@\" <\"$0\"";
        ProcessBuilder builder =
                host.shell().redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.command()
                .addAll(
                        0,
                        List.of("/bin/sh", "-c", redirect, pipe.toAbsolutePath().toString()));
        RandomAccessFile ours = open();
        Process launcher;
        try {
            launcher = Detached.start(builder);
        } catch (IOException e) {
            ours.close();
            throw e;
        }
        // A long script does not fit the pipe, and a launcher that fails never reads it.
        DaemonThreads.start("leash-" + host.name(), () -> hold(ours, host.leashedScript(arguments, input), launcher));
        return launcher;
    }

    /** Does not wait for the signal to arrive. One that is sent before the command has started may be lost. */
    public void send(Signal signal) {
        try (RandomAccessFile out = open()) {
            out.write((signal + "\n").getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            throw new RunFailedException("cannot send SIG" + signal + " through " + pipe + ": " + e.getMessage(), e);
        }
    }

    /** Once the launcher has ended. A pipe that is left would hold up whoever copies its directory. */
    public void remove() {
        var unused = pipe.toFile().delete();
    }

    /** Opening a pipe for reading as well never waits for a reader. */
    private RandomAccessFile open() throws IOException {
        return new RandomAccessFile(pipe.toFile(), "rw");
    }

    private static void hold(RandomAccessFile end, byte[] script, Process launcher) {
        try (end) {
            end.write(script);
            launcher.onExit().join();
        } catch (IOException e) {
            launcher.destroy();
        }
    }
}
