package io.reachbench.harness.remote;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.process.DaemonThreads;
import java.io.IOException;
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
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Starts launchers a few at a time, and starts again one that was turned away. A default sshd begins to reset
 * connections when ten have yet to log in, and many hosts may be behind one: a jump host, or containers of one machine.
 */
public final class Logins {
    /** What the shell on a host prints before all else. */
    private static final String GREETING = "reachbench-logged-in";

    /** The first line of every script. */
    static final String GREET = "echo " + GREETING + "\n";

    private static final int AT_ONCE = 6;
    private static final int ATTEMPTS = 7;
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** A launcher that is silent for this long is waiting for something else, such as a scheduler, and is left to it. */
    private static final Duration LOGIN_LIMIT = Duration.ofSeconds(15);

    /** OpenSSH's words for a server that hung up. A wrong key or a host that is down is not worth another try. */
    private static final Pattern TURNED_AWAY =
            Pattern.compile("(?i)connection (reset|closed)|exchange_identification|maxstartups");

    /** One start of a launcher. */
    interface Attempt {
        Process launcher();

        /** What it has printed so far. */
        String output() throws IOException;
    }

    /** Makes an {@link Attempt}. */
    interface Starter {
        Attempt start() throws IOException;
    }

    private Logins() {}

    /** Whether a line of a launcher's output is ours, and of no interest to the user. */
    public static boolean isGreeting(String line) {
        return line.endsWith(GREETING);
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
    static Process open(RemoteHost host, Starter starter) throws IOException {
        for (int attempts = 1; ; attempts++) {
            Attempt attempt = starter.start();
            if (!fails(attempt)) {
                return attempt.launcher();
            }
            String output = attempt.output();
            if (attempts == ATTEMPTS || !TURNED_AWAY.matcher(output).find()) {
                String lastLine = output.strip().lines().reduce("", (earlier, later) -> later);
                throw new RunFailedException(
                        RemoteCommand.explain(host, attempt.launcher().exitValue(), lastLine)
                                + (attempts > 1 ? " (tried " + attempts + " times)" : ""));
            }
            long pause = TimeUnit.MILLISECONDS.toNanos(FIRST_PAUSE_MILLIS << (attempts - 1));
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(pause, 2 * pause));
        }
    }

    private static boolean fails(Attempt attempt) throws IOException {
        long deadline = Clock.SYSTEM.nanos() + LOGIN_LIMIT.toNanos();
        while (Clock.SYSTEM.nanos() < deadline) {
            boolean ended = !attempt.launcher().isAlive();
            if (attempt.output().contains(GREETING)) {
                return false;
            } else if (ended) {
                return attempt.launcher().exitValue() != 0;
            }
            LockSupport.parkNanos(LOOK_NANOS);
        }
        return false;
    }
}
