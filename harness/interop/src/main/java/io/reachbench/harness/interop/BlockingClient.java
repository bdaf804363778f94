package io.reachbench.harness.interop;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.client.driver.WaitLimit;
import io.reachbench.process.DaemonThreads;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Blocking calls on a session, for one thread. The session runs on a thread of its own, because it must be polled
 * while the caller is away: a rack's client would otherwise lose its lease.
 */
public final class BlockingClient implements AutoCloseable {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Operation operation = new Operation(ended -> this.outstanding = false);
    private final Semaphore asked = new Semaphore(0);
    private final Semaphore answered = new Semaphore(0);
    private final CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> opened = new CompletableFuture<>();
    private final WaitLimit limit;
    private volatile boolean closing;
    private boolean outstanding;

    /** Returns once the session is open, or throws what {@link Deployment#connect} threw. */
    public BlockingClient(Deployment deployment, int thread) {
        this(deployment, thread, new WaitLimit(Duration.ZERO, () -> false));
    }

    /** The same, for a binding that may never return from opening or closing, or from a call after a signal. */
    public BlockingClient(Deployment deployment, int thread, WaitLimit limit) {
        this.limit = limit;
        DaemonThreads.start("session-" + thread, () -> runSession(deployment, thread));
        await(opened);
    }

    /** Starts the next request, for the caller to fill. The last one's results are dropped. */
    public Operation prepare(Operation.Kind kind, String table, String key) {
        operation.reset(kind, table).key().set(key.getBytes(StandardCharsets.UTF_8));
        return operation;
    }

    /** Performs the prepared request, and returns it once it has ended. */
    public Operation call() {
        asked.release();
        awaitAnswer();
        return operation;
    }

    /** Returns once the session's acknowledged writes are safe. Any thread may call it. */
    @Override
    public void close() {
        if (!stopped.isDone()) {
            closing = true;
            await(stopped);
        }
    }

    private void runSession(Deployment deployment, int thread) {
        try {
            try (Session session = deployment.connect(thread, 1)) {
                opened.complete(null);
                serve(session);
            }
            stopped.complete(null);
        } catch (RuntimeException | Error | InterruptedException e) {
            opened.completeExceptionally(e);
            stopped.completeExceptionally(e);
        }
        answered.release();
    }

    private void serve(Session session) throws InterruptedException {
        while (!closing) {
            if (!asked.tryAcquire(POLL_NANOS, TimeUnit.NANOSECONDS)) {
                session.poll(0);
                continue;
            }
            outstanding = true;
            session.submit(operation);
            while (outstanding && !closing) {
                session.poll(POLL_NANOS);
            }
            if (!outstanding) {
                answered.release();
            }
        }
    }

    private void awaitAnswer() {
        boolean interrupted = false;
        while (!stopped.isDone()) {
            try {
                if (answered.tryAcquire(POLL_NANOS, TimeUnit.NANOSECONDS)) {
                    break;
                }
            } catch (InterruptedException e) {
                // The session still owns the operation, so the wait goes on.
                interrupted = true;
            }
            if (limit.stopOverdue().getAsBoolean()) {
                throw new RunFailedException("the store had not answered when the signal ended the shell");
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (stopped.isDone()) {
            await(stopped);
            throw new RunFailedException("the session is closed");
        }
    }

    private void await(CompletableFuture<?> stage) {
        limit.await(List.of(stage));
        try {
            stage.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new RunFailedException("the session failed: " + e.getCause(), e);
        }
    }
}
