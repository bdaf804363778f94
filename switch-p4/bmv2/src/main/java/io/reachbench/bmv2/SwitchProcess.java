package io.reachbench.bmv2;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One life of {@code simple_switch}, and the connection that controls it. Make it inside the link's namespace. */
final class SwitchProcess implements AutoCloseable {
    /** BMv2 listens on every address, but the namespace has none that anyone else can reach. */
    private static final InetSocketAddress CONTROL =
            Address.toSocketAddress(Address.of(Address.ip(Address.LOOPBACK), 9090));

    /**
     * BMv2 gets a session of its own, because Ctrl-C must not end it while it holds the only copy of a write. In that
     * session a shell waits for our end of its input to close, so that it does not outlive even a kill -9 of us.
     */
    private static final String TETHER =
            "exec 3<&0; (read -r _ <&3; kill -s KILL -- -$$) >/dev/null 2>&1 & exec \"$@\" 3<&- </dev/null";

    /** BMv2 drops what does not fit its egress queue, which holds 64 packets unless told otherwise. */
    private static final int QUEUE_PACKETS = 1 << 16;

    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    private static final Duration RETRY = Duration.ofMillis(20);

    private final Process process;
    private final CompletableFuture<String> output;
    private final Thrift thrift;
    private volatile boolean closing;

    /** @param onDeath is told, on some other thread, if BMv2 ends before it is closed */
    SwitchProcess(Bmv2Program program, Consumer<RunFailedException> onDeath) {
        try (ToolDirectory scratch = new ToolDirectory()) {
            scratch.write("program.json", program.json());
            process = Tool.SETSID.start(scratch.directory(), command());
            output = Tool.outputOf(process);
            try {
                thrift = connect();
            } catch (RuntimeException e) {
                kill();
                throw e;
            }
        } catch (IOException e) {
            throw ToolDirectory.failure(e);
        }
        var unused = process.onExit().thenRun(() -> {
            if (!closing) {
                onDeath.accept(death());
            }
        });
    }

    private static List<String> command() {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, "sh", Tool.SIMPLE_SWITCH.path()));
        command.addAll(List.of("-i", SimpleSwitch.PORT + "@" + VethPair.SWITCH_END, "--log-level", "off"));
        command.addAll(List.of("--thrift-port", Integer.toString(CONTROL.getPort())));
        // A build with nanomsg would otherwise leave a socket file in /tmp, at a name that every run shares.
        if (Tool.SIMPLE_SWITCH.run("--help").output().contains("--notifications-addr")) {
            command.addAll(List.of("--notifications-addr", "inproc://notifications"));
        }
        command.add("program.json");
        return command;
    }

    /** BMv2 listens a moment before it offers all of its services, so the first call is part of each attempt. */
    private Thrift connect() {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (process.isAlive()) {
            try {
                Thrift attempt = new Thrift(CONTROL);
                try {
                    attempt.call("simple_switch:set_all_egress_queue_depths", QUEUE_PACKETS);
                    return attempt;
                } catch (IOException e) {
                    attempt.close();
                    throw e;
                }
            } catch (IOException e) {
                if (System.nanoTime() > deadline) {
                    throw new RunFailedException(
                            "simple_switch did not answer on its Thrift port in " + START_LIMIT.toSeconds() + " s: "
                                    + e,
                            e);
                }
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
        throw death();
    }

    Map<Integer, Object> call(String method, Object... arguments) {
        try {
            return thrift.call(method, arguments);
        } catch (IOException e) {
            requireAlive();
            throw new RunFailedException("lost the control connection to simple_switch: " + e, e);
        }
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw death();
        }
    }

    private RunFailedException death() {
        String said = output.completeOnTimeout("", 1, TimeUnit.SECONDS).join();
        return new RunFailedException(
                "simple_switch ended with status " + process.exitValue() + (said.isEmpty() ? "" : ":\n" + said));
    }

    /** This also closes BMv2's input, which ends the shell that watches it. */
    private void kill() {
        closing = true;
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        try {
            thrift.close();
        } catch (IOException e) {
            throw new RunFailedException("cannot close the control connection to simple_switch: " + e, e);
        }
    }
}
