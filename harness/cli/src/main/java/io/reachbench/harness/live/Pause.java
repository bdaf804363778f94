package io.reachbench.harness.live;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.cluster.RoleProcess;
import java.io.IOException;

/**
 * Holds a role with SIGSTOP until it is closed. Java cannot send that signal, so a shell does. The shell sends SIGCONT when
 * its input ends, so the role is not left stopped even if this process is killed.
 */
final class Pause implements AutoCloseable {
    private static final String SCRIPT =
            "trap '' INT TERM HUP PIPE; kill -STOP \"$1\" || exit; echo; read -r line; kill -CONT \"$1\"";

    private final RoleProcess role;
    private final Process shell;

    Pause(RoleProcess role) {
        this.role = role;
        if (!role.isAlive()) {
            throw new RunFailedException("cannot pause " + role + ", which has ended: " + role.lastWords());
        }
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
