package io.reachbench.harness.verify.live;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.remote.RemoteControlPipe;
import io.reachbench.process.ChildProcess;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds a role with SIGSTOP until it is closed. Java cannot send that signal, so a shell does. The shell sends SIGCONT when
 * its input ends, so the role is not left stopped even if this process is killed.
 */
record ProcessPause(Runnable resume) implements AutoCloseable {
    private static final String SCRIPT =
            "trap '' INT TERM HUP PIPE; kill -STOP \"$1\" || exit; echo paused; read -r line; kill -CONT \"$1\"";

    /** A signal to another host is not acknowledged, so a role there counts as stopped once it is silent for this long. */
    private static final Duration SILENCE = Duration.ofMillis(150);

    private static final int MAX_STATUS_REQUESTS = 100;

    /** Returns once the role has stopped. */
    static ProcessPause of(RoleProcess role, Site site, ClusterFile file) {
        role.requireAlive();
        Optional<RemoteControlPipe> pipe = role.controlPipe();
        if (pipe.isEmpty()) {
            return onThisMachine(role);
        }
        pipe.get().send(RemoteControlPipe.Signal.STOP);
        for (int asked = 0;
                !StatusClient.ask(List.of(site), file.token(), SILENCE)
                        .answers()
                        .isEmpty();
                asked++) {
            if (asked == MAX_STATUS_REQUESTS) {
                throw new RunFailedException("cannot pause " + role + ": it still answers");
            }
            LockSupport.parkNanos(SILENCE.toNanos());
        }
        return new ProcessPause(() -> pipe.get().send(RemoteControlPipe.Signal.CONT));
    }

    private static ProcessPause onThisMachine(RoleProcess role) {
        ChildProcess shell = ChildProcess.start(
                "a shell", new ProcessBuilder("/bin/sh", "-c", SCRIPT, "sh", Long.toString(role.pid())));
        if (shell.awaitExit(Duration.ofMinutes(1), () -> shell.output().contains("paused"))) {
            throw new RunFailedException("cannot pause " + role + ": SIGSTOP was refused");
        }
        return new ProcessPause(() -> {
            shell.closeInput();
            if (shell.exitStatus() != 0) {
                throw new RunFailedException("cannot resume " + role + ": SIGCONT was refused");
            }
        });
    }

    @Override
    public void close() {
        resume.run();
    }
}
