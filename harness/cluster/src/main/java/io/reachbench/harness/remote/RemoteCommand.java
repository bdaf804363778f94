package io.reachbench.harness.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.process.DaemonThreads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A short command on another host, which is under way. */
public final class RemoteCommand {
    /** A host with a source tree builds it first, and a scheduler may keep the command waiting. */
    public static final Duration LIMIT = Duration.ofMinutes(10);

    private static final int MAX_OUTPUT_BYTES = 1 << 20;
    private static final long LOOK_MILLIS = 50;
    private static final long LAST_WORDS_MILLIS = 2000;

    private final RemoteHost host;
    private final Process launcher;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Thread reader;
    private final long deadline = Clock.SYSTEM.nanos() + LIMIT.toNanos();

    /** Starts {@code ycsb ARGUMENTS} there. */
    public RemoteCommand(RemoteHost host, List<String> arguments) {
        this(host, host.script(arguments));
    }

    /** The same for a command that reads {@code input}, as one on a {@link RemoteControlPipe} does. */
    public RemoteCommand(RemoteHost host, List<String> arguments, byte[] input) {
        this(host, host.leashedScript(arguments, input));
    }

    private RemoteCommand(RemoteHost host, byte[] script) {
        this.host = host;
        launcher = launch(host, host.shell().redirectErrorStream(true), script);
        reader = DaemonThreads.start("errand-" + host.name(), this::collectOutput);
    }

    /** Starts the host's {@linkplain RemoteHost#shell shell}, and has it run {@code ycsb ARGUMENTS}. Waits for the login. */
    public static Process launch(RemoteHost host, ProcessBuilder shell, List<String> arguments) {
        return launch(host, shell, host.script(arguments));
    }

    private static Process launch(RemoteHost host, ProcessBuilder shell, byte[] script) {
        try {
            return Logins.open(host, () -> Piped.start(shell, script));
        } catch (IOException e) {
            throw new RunFailedException("cannot reach " + host + ": " + e.getMessage(), e);
        }
    }

    /** A launcher whose output is looked at, and left in its streams for the caller. */
    private record Piped(Process launcher) implements Logins.Attempt {
        static Piped start(ProcessBuilder shell, byte[] script) throws IOException {
            Process launcher = Detached.start(shell);
            try {
                launcher.getOutputStream().write(script);
                launcher.getOutputStream().flush();
            } catch (IOException endedAlready) {
                // Its exit status and last words say why.
            }
            return new Piped(launcher);
        }

        @Override
        public String output() throws IOException {
            return peek(launcher.getInputStream()) + peek(launcher.getErrorStream());
        }

        private static String peek(InputStream in) throws IOException {
            int count = Math.min(in.available(), MAX_OUTPUT_BYTES);
            if (count == 0) {
                return "";
            }
            in.mark(MAX_OUTPUT_BYTES);
            byte[] bytes = in.readNBytes(count);
            in.reset();
            return new String(bytes, UTF_8);
        }
    }

    /** Why a launcher ended before its command had said anything. */
    public static String explain(RemoteHost host, int status, String lastLine) {
        String cause = lastLine.contains("Unmatched argument") || lastLine.startsWith("See ycsb")
                ? "it is an older release. Install the same one on every host"
                : lastLine.isBlank()
                        ? "exit status " + status
                        : lastLine.strip().replaceFirst("^error: ", "");
        return "cannot run " + host.home() + "/bin/ycsb on " + host + ": " + cause;
    }

    /** What it printed. Throws {@link RunFailedException} if it fails, or if {@code stop} holds first. */
    public List<String> await(BooleanSupplier stop) {
        try {
            while (!launcher.waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                if (stop.getAsBoolean() || Clock.SYSTEM.nanos() > deadline) {
                    throw new RunFailedException(
                            host + " has not answered. Its launcher is: " + String.join(" ", host.launcher()));
                }
            }
            // A connection that ssh keeps for later use may hold the output open, so its end may never come.
            reader.join(LAST_WORDS_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailedException("interrupted while waiting for " + host, e);
        }
        List<String> lines = output.toString(UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !Logins.isGreeting(line))
                .toList();
        if (launcher.exitValue() != 0) {
            throw new RunFailedException(
                    explain(host, launcher.exitValue(), lines.isEmpty() ? "" : lines.get(lines.size() - 1)));
        }
        return lines;
    }

    /** Ends the launcher, if it has not ended. */
    public void abandon() {
        launcher.destroy();
    }

    private void collectOutput() {
        byte[] chunk = new byte[8192];
        try (InputStream in = launcher.getInputStream()) {
            for (int count; output.size() < MAX_OUTPUT_BYTES && (count = in.read(chunk)) >= 0; ) {
                output.write(chunk, 0, count);
            }
        } catch (IOException abandoned) {
            // What came before still counts.
        }
    }
}
