package io.reachbench.harness.live;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.remote.Leash;
import io.reachbench.net.cluster.Inquiry;
import io.reachbench.net.cluster.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds a role with SIGSTOP until it is closed. Java cannot send that signal, so a shell does. The shell sends SIGCONT when
 * its input ends, so the role is not left stopped even if this process is killed.
 */
final class Pause implements Held {
    private static final String SCRIPT =
            "trap '' INT TERM HUP PIPE; kill -STOP \"$1\" || exit; echo; read -r line; kill -CONT \"$1\"";

    /** A signal to another host is not acknowledged, so a role there counts as stopped once it is silent for this long. */
    private static final Duration SILENCE = Duration.ofMillis(150);

    private static final int MAX_QUESTIONS = 100;

    private final RoleProcess role;
    private final Process shell;

    /** Returns once the role has stopped. */
    static Held of(RoleProcess role, Site site, ClusterFile file) {
        role.requireAlive();
        Optional<Leash> leash = role.leash();
        if (leash.isEmpty()) {
            return new Pause(role);
        }
        leash.get().send(Leash.Signal.STOP);
        for (int asked = 0;
                !Inquiry.ask(List.of(site), file.token(), SILENCE).answers().isEmpty();
                asked++) {
            if (asked == MAX_QUESTIONS) {
                throw new RunFailedException("cannot pause " + role + ": it still answers");
            }
            LockSupport.parkNanos(SILENCE.toNanos());
        }
        return () -> leash.get().send(Leash.Signal.CONT);
    }

    private Pause(RoleProcess role) {
        this.role = role;

        try {
            shell = new ProcessBuilder("/bin/sh", "-c", SCRIPT, "sh", Long.toString(role.pid())).start();
            if (shell.getInputStream().read() < 0) {
                throw new IOException("SIGSTOP was refused");
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot pause " + role + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
            if (shell.onExit().join().exitValue() != 0) {
                throw new IOException("SIGCONT was refused");
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot resume " + role + ": " + e.getMessage(), e);
        }
    }
}
