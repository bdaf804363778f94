package io.reachbench.harness.verify.live;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.verify.History;
import io.reachbench.net.Clock;
import io.reachbench.process.DaemonThreads;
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
final class RecordedLoad {
    /** How many random operations go with the sweeps. */
    enum Pace {
        NONE,
        CALM,
        FULL,
        ENDED,
        ABANDONED
    }

    private static final Duration STALL_LIMIT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(1);

    final History history = new History(Clock.SYSTEM);
    final List<byte[]> keys;
    final int valueBytes;
    final AtomicInteger writes = new AtomicInteger();
    final AtomicLong answered = new AtomicLong();

    /** The writes that were outstanding when an epoch or a session ended. */
    final AtomicLong unknown = new AtomicLong();

    volatile Pace pace = Pace.NONE;
    volatile KeySweep pass = new KeySweep(Operation.Kind.READ, 0);
    volatile long outageBegan;

    /** Between a client's operations at the slow pace. The history is kept in memory, so an outage must not fill it. */
    volatile long slowIntervalNanos = Duration.ofMillis(1).toNanos();

    private final BooleanSupplier stopRequested;
    private final List<LiveClient> clients = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

    RecordedLoad(List<byte[]> keys, int valueBytes, BooleanSupplier stopRequested) {
        this.keys = keys;
        this.valueBytes = valueBytes;
        this.stopRequested = stopRequested;
    }

    static List<byte[]> keysOf(CoreWorkload dataset, Settings settings) {
        return dataset.hottestKeys(Math.toIntExact(settings.get(WorkloadSettings.RECORD_COUNT)));
    }

    void start(Deployment deployment, int threadCount, SplittableRandom seeds, Pace first) {
        pace = first;
        for (int i = 0; i < threadCount; i++) {
            add(deployment, new LiveClient(this, "client " + i, seeds.split(), false));
        }
    }

    /** Starts a client that does only what it is {@linkplain #assign assigned}. */
    LiveClient addQuietClient(Deployment deployment, String name) {
        LiveClient client = new LiveClient(this, name, new SplittableRandom(0), true);
        add(deployment, client);
        return client;
    }

    /** Returns once every key has been read, or written. */
    void pass(Operation.Kind kind) {
        KeySweep begun = new KeySweep(kind, keys.size());
        pass = begun;
        finish(begun);
    }

    /** Gives one client a pass of its own over the contended keys, once it has finished its last. */
    KeySweep assign(LiveClient client, Operation.Kind kind) {
        finish(client.own);
        KeySweep begun = new KeySweep(kind, Math.min(LiveClient.CONTENDED_KEYS, keys.size()));
        client.own = begun;
        return begun;
    }

    /** The same for each client that is not quiet. */
    List<KeySweep> assignToAll(Operation.Kind kind) {
        return clients.stream()
                .filter(client -> !client.quiet)
                .map(client -> assign(client, kind))
                .toList();
    }

    /** Waits for a pass, and returns when its last answer came. */
    long finish(KeySweep begun) {
        await(() -> begun.unanswered() == 0, "operations were still unanswered");
        return begun.answeredAt();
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

    private void add(Deployment deployment, LiveClient client) {
        int number = clients.size();
        clients.add(client);
        threads.add(DaemonThreads.start("live-client-" + number, () -> serve(client, deployment, number)));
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

    void await(BooleanSupplier condition, String otherwise) {
        await(condition, otherwise, POLL);
    }

    /** Throws if a client fails first, or if it takes longer than the stall limit. */
    void await(BooleanSupplier condition, String otherwise, Duration interval) {
        long deadline = Clock.SYSTEM.nanos() + STALL_LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            requireHealthy();
            if (Clock.SYSTEM.nanos() > deadline) {
                throw new RunFailedException(otherwise + " after " + STALL_LIMIT.toSeconds() + " s");
            }
            LockSupport.parkNanos(interval.toNanos());
        }
    }

    private void requireHealthy() {
        String cause = stopRequested.getAsBoolean() ? "interrupted" : failure.get();
        if (cause != null) {
            throw new RunFailedException(cause);
        }
    }
}
