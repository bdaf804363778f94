package io.reachbench.harness.live;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.harness.verify.History;
import io.reachbench.net.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Client threads that record all they do in one history, and the means to steer them. */
final class Load {
    /** How many random operations go with the passes. */
    enum Pace {
        NONE,
        CALM,
        FULL,
        ENDED,
        ABANDONED
    }

    private static final Duration STALL_LIMIT = Duration.ofSeconds(60);
    private static final long POLL_NANOS = 1_000_000;

    final History history = new History(Clock.SYSTEM);
    final List<byte[]> keys;
    final int valueBytes;
    final AtomicInteger writes = new AtomicInteger();
    final AtomicLong answered = new AtomicLong();
    final AtomicLong unknown = new AtomicLong();
    volatile Pace pace = Pace.NONE;
    volatile Pass pass = new Pass(Operation.Kind.READ, 0);
    volatile long outageBegan;

    private final BooleanSupplier stopRequested;
    private final List<LiveClient> clients = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

    Load(List<byte[]> keys, int valueBytes, BooleanSupplier stopRequested) {
        this.keys = keys;
        this.valueBytes = valueBytes;
        this.stopRequested = stopRequested;
    }

    void start(Deployment deployment, int threadCount, SplittableRandom seeds, Pace first) {
        pace = first;
        for (int i = 0; i < threadCount; i++) {
            int number = i;
            LiveClient client = new LiveClient(this, "client " + i, seeds.split());
            Thread thread = new Thread(() -> serve(client, deployment, number), "live-client-" + i);
            thread.setDaemon(true);
            clients.add(client);
            threads.add(thread);
            thread.start();
        }
    }

    /** Returns once every key has been read, or written. */
    void pass(Operation.Kind kind) {
        Pass begun = new Pass(kind, keys.size());
        pass = begun;
        await(() -> begun.unanswered() == 0, "operations were still unanswered");
    }

    /** When the last client got an answer to an operation that began after {@link #outageBegan}. */
    long awaitResumption() {
        await(
                () -> clients.stream()
                        .allMatch(client -> client.resumedAt != LiveClient.NOT_YET && client.resumedAt > outageBegan),
                "a client had still got no answer");
        return clients.stream().mapToLong(client -> client.resumedAt).max().orElseThrow();
    }

    /** Lets the outstanding operations end, and closes the sessions. */
    void end() {
        pace = Pace.ENDED;
        await(() -> threads.stream().noneMatch(Thread::isAlive), "a client had still not closed");
        requireHealthy();
        clients.clear();
        threads.clear();
    }

    void count(Status status) {
        if (status.answered()) {
            answered.incrementAndGet();
        } else if (status == Status.UNKNOWN) {
            unknown.incrementAndGet();
        }
    }

    void fail(String cause) {
        failure.compareAndSet(null, cause);
    }

    private void serve(LiveClient client, Deployment deployment, int number) {
        try {
            Session session = deployment.connect(number, LiveClient.WINDOW);
            // Closing waits for a write-back, which a cluster that is being killed will never make.
            if (client.run(session)) {
                session.close();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail("a client failed: " + (e instanceof RunFailedException ? e.getMessage() : e));
        }
    }

    private void await(BooleanSupplier condition, String otherwise) {
        long deadline = Clock.SYSTEM.nanos() + STALL_LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            requireHealthy();
            if (Clock.SYSTEM.nanos() > deadline) {
                throw new RunFailedException(otherwise + " after " + STALL_LIMIT.toSeconds() + " s with every role up");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private void requireHealthy() {
        String cause = stopRequested.getAsBoolean() ? "interrupted" : failure.get();
        if (cause != null) {
            throw new RunFailedException(cause);
        }
    }
}
