package io.reachbench.harness.remote;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.process.ChildProcess;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A short {@code ycsb} command that is running on another host. */
public final class RemoteCommand implements AutoCloseable {
    /** A host with a source tree builds it first, and a scheduler may keep the command waiting. */
    public static final Duration LIMIT = Duration.ofMinutes(10);

    private final RemoteHost host;
    private final ChildProcess launcher;
    private final long deadline = Clock.SYSTEM.nanos() + LIMIT.toNanos();

    /** Starts {@code ycsb ARGUMENTS} there, and waits for the login. */
    public RemoteCommand(RemoteHost host, List<String> arguments) {
        this(host, host.script(arguments));
    }

    /** The same for a command that reads {@code input} with {@link RemoteConfig#read}. */
    public RemoteCommand(RemoteHost host, List<String> arguments, byte[] input) {
        this(host, host.controlledScript(arguments, input));
    }

    private RemoteCommand(RemoteHost host, String script) {
        this.host = host;
        launcher = Logins.open(host, () -> {
            ChildProcess shell = ChildProcess.start(
                    "the launcher of " + host,
                    ChildProcess.detached(host.shell().redirectErrorStream(true)));
            shell.send(script);
            return shell;
        });
    }

    /** What it printed. Throws {@link RunFailedException} if it fails, or if {@code stop} holds first. */
    public List<String> await(BooleanSupplier stop) {
        if (!launcher.awaitExit(Duration.ofNanos(deadline - Clock.SYSTEM.nanos()), stop)) {
            throw new RunFailedException(
                    host + " has not answered. Its launcher is: " + String.join(" ", host.launcher()));
        }
        int status = launcher.exitStatus();
        if (status != 0) {
            throw new RunFailedException(host.cannotRun(status, Logins.lastLine(launcher.output())));
        }
        return Logins.lines(launcher.output()).toList();
    }

    /** Ends the launcher, if it has not ended. */
    @Override
    public void close() {
        launcher.terminate();
    }
}
