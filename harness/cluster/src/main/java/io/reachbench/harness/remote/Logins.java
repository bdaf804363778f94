package io.reachbench.harness.remote;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import io.reachbench.process.DaemonThreads;
import java.time.Duration;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Starts launchers a few at a time, and starts one again if its connection is dropped. A default sshd begins to reset
 * connections when ten have yet to log in, and many hosts may be behind one: a jump host, or containers of one machine.
 */
public final class Logins {
    /** The shell on a host prints this first, which shows that the login has succeeded. */
    private static final String GREETING = "reachbench-logged-in";

    /** The first line of every script. */
    static final String GREET = "echo " + GREETING + "\n";

    private static final int AT_ONCE = 6;
    private static final int ATTEMPTS = 7;
    private static final long FIRST_PAUSE_MILLIS = 100;

    /** A launcher that is silent for this long is waiting for something else, such as a scheduler, and is left to it. */
    private static final Duration LOGIN_LIMIT = Duration.ofSeconds(15);

    /** What OpenSSH prints when a server drops the connection. A wrong key or a host that is down is not worth another try. */
    private static final Pattern CONNECTION_DROPPED =
            Pattern.compile("(?i)connection (reset|closed)|exchange_identification|maxstartups");

    private Logins() {}

    /** The lines of a launcher's output that are of interest to the user. */
    public static Stream<String> lines(String output) {
        return output.lines().filter(line -> !line.isBlank() && !line.endsWith(GREETING));
    }

    /** The last of those, which usually says why it ended. Empty if there is none. */
    public static String lastLine(String output) {
        return lines(output).reduce("", (earlier, later) -> later);
    }

    /**
     * Runs {@code login} for each item, on a few threads, and returns when none is running. After a failure, which it
     * throws, or once {@code stop} holds, no more are begun.
     */
    public static <T> void forEach(Collection<T> items, Consumer<T> login, BooleanSupplier stop) {
        Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
        Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
        Runnable work = () -> {
            try {
                for (T item; failures.isEmpty() && (item = waiting.poll()) != null; ) {
                    if (stop.getAsBoolean()) {
                        throw new RunFailedException("interrupted before everything had been started");
                    }
                    login.accept(item);
                }
            } catch (RuntimeException e) {
                failures.add(e);
            }
        };
        CompletableFuture.allOf(IntStream.range(0, Math.min(AT_ONCE, items.size()))
                        .mapToObj(
                                i -> CompletableFuture.runAsync(work, task -> DaemonThreads.start("login-" + i, task)))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        if (!failures.isEmpty()) {
            throw failures.remove();
        }
    }

    /** Returns the launcher once it has logged in, is slow to, or has ended with success. */
    public static ChildProcess open(RemoteHost host, Supplier<ChildProcess> starter) {
        for (int attempts = 1; ; attempts++) {
            ChildProcess launcher = starter.get();
            boolean ended =
                    launcher.awaitExit(LOGIN_LIMIT, () -> launcher.output().contains(GREETING));
            if (!ended || launcher.exitStatus() == 0 || launcher.output().contains(GREETING)) {
                return launcher;
            }
            if (attempts == ATTEMPTS
                    || !CONNECTION_DROPPED.matcher(launcher.output()).find()) {
                throw new RunFailedException(host.cannotRun(launcher.exitStatus(), lastLine(launcher.output()))
                        + (attempts > 1 ? " (tried " + attempts + " times)" : ""));
            }
            long pause = TimeUnit.MILLISECONDS.toNanos(FIRST_PAUSE_MILLIS << (attempts - 1));
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(pause, 2 * pause));
        }
    }
}
