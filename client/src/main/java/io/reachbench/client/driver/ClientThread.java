package io.reachbench.client.driver;

import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.client.measure.SampleBuffer;
import io.reachbench.client.measure.Timing;
import io.reachbench.client.workload.Action;
import io.reachbench.net.Clock;
import io.reachbench.net.meter.ThreadMeter;
import io.reachbench.process.DaemonThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client thread. It connects, waits for the start, runs its loop, waits for the others, and closes. */
final class ClientThread {
    /** A session, the loop that uses it, and the meter of their thread. */
    record Connection(Session session, OperationLoop loop, ThreadMeter meter) {}

    final CompletableFuture<Connection> connected = new CompletableFuture<>();
    final CompletableFuture<@Nullable Void> ran = new CompletableFuture<>();
    final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();

    private static final long IDLE_POLL_MILLIS = 50;

    private final Thread thread;
    private volatile long closingAt;
    private volatile long closedAt;

    /**
     * Starts a thread that runs once {@code start} gives it the period, or not at all if that is cancelled, and
     * closes its session after {@code release}.
     */
    ClientThread(
            int number,
            Clock clock,
            Supplier<Session> connect,
            Function<Session, OperationLoop> newLoop,
            CompletableFuture<RunPeriod> start,
            CompletableFuture<@Nullable Void> release) {
        // A binding that never returns from a call must not keep the process alive.
        thread = DaemonThreads.start("client-" + number, () -> {
            try (Session session = connect.get()) {
                run(new Connection(session, newLoop.apply(session), ThreadMeter.ofThisThread()), start);
                pollUntil(release, session);
                release.join();
                closingAt = clock.nanos();
            } catch (RuntimeException | Error e) {
                connected.completeExceptionally(e);
                closed.completeExceptionally(e);
            }
            closedAt = clock.nanos();
            closed.complete(null);
        });
    }

    /** Records how long the session took to close, if it did. */
    void recordCleanup(SampleBuffer samples) {
        if (closed.isDone() && !closed.isCompletedExceptionally()) {
            samples.record(Timing.CLEANUP, Action.READ, Status.OK, closingAt, closedAt);
        }
    }

    /** Stops waiting for a thread that is stuck in its session. */
    void abandon() {
        connected.join().loop().finish();
        ran.complete(null);
        thread.interrupt();
    }

    /**
     * A rack's client that is not polled loses its lanes, and holds up a recovery that the other threads are waiting
     * for.
     */
    private static void pollUntil(CompletableFuture<?> event, Session session) {
        try {
            while (!event.isDone()) {
                try {
                    event.get(IDLE_POLL_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    session.poll(0);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            // The run or the close, which come next, report it.
        }
    }

    private void run(Connection connection, CompletableFuture<RunPeriod> start) {
        connected.complete(connection);
        try {
            try {
                pollUntil(start, connection.session());
                connection.loop().run(start.join());
            } finally {
                connection.loop().finish();
            }
            ran.complete(null);
        } catch (RuntimeException | Error e) {
            ran.completeExceptionally(e);
        }
    }
}
