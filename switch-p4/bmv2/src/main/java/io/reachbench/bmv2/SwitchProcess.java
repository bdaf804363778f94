package io.reachbench.bmv2;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.thrift.TException;

/** One run of {@code simple_switch}, and the connection that controls it. Make it inside the link's namespace. */
final class SwitchProcess implements AutoCloseable {
    /** BMv2 listens on every address, but the namespace has none that anyone else can reach. */
    private static final String THRIFT_HOST = "127.0.0.1";

    private static final int THRIFT_PORT = 9090;

    /**
     * BMv2 gets a session of its own, because Ctrl-C must not end it while it holds the only copy of a write. In that
     * session a shell waits for our end of its input to close, so that it does not outlive even a kill -9 of us.
     */
    private static final String WATCHDOG_SCRIPT =
            "exec 3<&0; (read -r _ <&3; kill -s KILL -- -$$) >/dev/null 2>&1 & exec \"$@\" 3<&- </dev/null";

    /** BMv2 drops what does not fit its egress queue, which holds 64 packets unless told otherwise. */
    private static final int QUEUE_PACKETS = 1 << 16;

    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(20);

    private final ChildProcess process;
    private final ThriftClient thrift;
    private volatile boolean closing;

    /** @param onExit is called on another thread if BMv2 ends before it is closed */
    SwitchProcess(Bmv2Program program, Consumer<RunFailedException> onExit) {
        try (ToolDirectory files = new ToolDirectory()) {
            files.write("program.json", program.json());
            process = Tool.SETSID.start(files.directory(), command());
            try {
                thrift = connect();
            } catch (RuntimeException e) {
                process.kill();
                throw e;
            }
        } catch (IOException e) {
            throw ToolDirectory.failure(e);
        }
        process.onExit(status -> {
            if (!closing) {
                onExit.accept(exitFailure());
            }
        });
    }

    private static List<String> command() {
        List<String> command =
                new ArrayList<>(List.of("/bin/sh", "-c", WATCHDOG_SCRIPT, "sh", Tool.SIMPLE_SWITCH.path()));
        command.addAll(List.of("-i", SimpleSwitch.PORT + "@" + VethPair.SWITCH_END, "--log-level", "off"));
        command.addAll(List.of("--thrift-port", Integer.toString(THRIFT_PORT)));
        // A build with nanomsg would otherwise leave a socket file in /tmp, at a name that every run shares.
        if (Tool.SIMPLE_SWITCH.run("--help").output().contains("--notifications-addr")) {
            command.addAll(List.of("--notifications-addr", "inproc://notifications"));
        }
        command.add("program.json");
        return command;
    }

    /** BMv2 listens a moment before it offers all of its services, so the first call is part of each attempt. */
    private ThriftClient connect() {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (process.isAlive()) {
            try {
                ThriftClient attempt = new ThriftClient(THRIFT_HOST, THRIFT_PORT);
                try {
                    attempt.call("simple_switch:set_all_egress_queue_depths", QUEUE_PACKETS);
                    return attempt;
                } catch (TException e) {
                    attempt.close();
                    throw e;
                }
            } catch (TException e) {
                if (System.nanoTime() > deadline) {
                    throw new RunFailedException(
                            "simple_switch did not answer on its Thrift port in " + START_LIMIT.toSeconds() + " s: "
                                    + e,
                            e);
                }
                LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
            }
        }
        throw exitFailure();
    }

    Map<Integer, Object> call(String method, Object... arguments) {
        try {
            return thrift.call(method, arguments);
        } catch (TException e) {
            requireAlive();
            throw new RunFailedException("lost the control connection to simple_switch: " + e, e);
        }
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw exitFailure();
        }
    }

    private RunFailedException exitFailure() {
        int status = process.exitStatus();
        String output = process.output().strip();
        return new RunFailedException(
                "simple_switch ended with status " + status + (output.isEmpty() ? "" : ":\n" + output));
    }

    /** Killing BMv2 also closes its input, which ends the shell that watches it. */
    @Override
    public void close() {
        closing = true;
        process.kill();
        thrift.close();
    }
}
