package io.reachbench.client.driver;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.client.measure.CounterReader;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.SampleBuffer;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.workload.Workload;
import io.reachbench.metrics.CounterSample;
import io.reachbench.net.Clock;
import io.reachbench.net.meter.ThreadMeter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs one workload from the calling thread: starts the client threads, reads the counters at both ends of the
 * measured period and each second between, and makes sure that the run ends whatever the store does.
 */
public final class Driver {
    private static final long TICK_NANOS = 100_000_000;
    private static final long READING_NANOS = 1_000_000_000;
    private static final long STOPPED_DRAIN_NANOS = 2_000_000_000;
    private static final long STUCK_NANOS = 1_000_000_000;
    private static final long SLOW_CLOSE_NANOS = 1_000_000_000;
    private static final long STUCK_CLOSE_NANOS = 1_000_000_000;

    /**
     * An operation that ends with a second is recorded a little after it. Readers of the collector wait this long too.
     */
    private static final long DEPOSIT_LAG_NANOS = 50_000_000;

    private final RunPlan plan;
    private final Clock clock;
    private final Sleeper sleeper;
    private final BooleanSupplier stopRequested;
    private final Consumer<Progress> watcher;
    private final TallyCollector collector;
    private final Consumer<IntervalReading> readings;
    private final StartBarrier barrier;
    private final CompletableFuture<RunPeriod> start = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> release = new CompletableFuture<>();
    private final List<ClientThread> threads = new ArrayList<>();
    private final List<ClientThread> stuck = new ArrayList<>();
    private final List<Session> sessions = new ArrayList<>();
    private final List<ThreadMeter> meters = new ArrayList<>();
    private final List<OperationLoop> loops = new ArrayList<>();
    private final Set<String> errors = new LinkedHashSet<>();
    private final WaitLimit waitLimit;
    private long stoppedAt = RunPeriod.NEVER;
    private boolean interrupted;
    private long answeredSeen;
    private long failedSeen;
    private long healthyAt;
    private long endedInWarmup;
    private long readAt = RunPeriod.NEVER;

    /**
     * @param stopRequested ends the run early once it is true
     * @param watcher is called about ten times a second and once at the end, on the calling thread
     * @param collector takes the latencies, and must be unused
     * @param readings takes the counters, once a second
     */
    public Driver(
            RunPlan plan,
            Clock clock,
            Sleeper sleeper,
            BooleanSupplier stopRequested,
            Consumer<Progress> watcher,
            TallyCollector collector,
            Consumer<IntervalReading> readings,
            StartBarrier barrier) {
        this.barrier = barrier;
        this.collector = collector;
        this.readings = readings;
        this.plan = plan;
        this.clock = clock;
        this.sleeper = sleeper;
        this.stopRequested = stopRequested;
        this.watcher = watcher;
        waitLimit = new WaitLimit(plan.giveUp(), this::stopOverdue);
    }

    /** Runs a workload alone, with no use for its readings. */
    public static Measurement run(
            Deployment deployment,
            Workload workload,
            RunPlan plan,
            Clock clock,
            BooleanSupplier stopRequested,
            Consumer<Progress> watcher) {
        return new Driver(
                        plan,
                        clock,
                        Sleeper.SYSTEM,
                        stopRequested,
                        watcher,
                        new TallyCollector(),
                        reading -> {},
                        StartBarrier.NONE)
                .run(deployment, workload);
    }

    /** Call it once. It closes the sessions that it opens, and throws {@link RunFailedException} if one cannot open. */
    public Measurement run(Deployment deployment, Workload workload) {
        Span span;
        try {
            connect(deployment, workload);
            span = measure(new CounterReader(deployment.roles(), sessions, meters));
            barrier.awaitClosing();
            if (!closesPromptly()) {
                barrier.closingIsSlow(measurement(span));
            }
        } finally {
            close();
        }
        SampleBuffer cleanup = new SampleBuffer(collector);
        threads.forEach(thread -> thread.recordCleanup(cleanup));
        cleanup.depositAll();
        Measurement measured = measurement(span);
        watcher.accept(new Progress(span.nanos(), measured.operations(), 1, true, collector));
        return measured;
    }

    private Measurement measurement(Span span) {
        OutcomeTally tally = collector.total();
        long warmupFailures = sum(OperationLoop::failed) - tally.operations().count(status -> !status.answered());
        return new Measurement(span.nanos(), tally, span.growth(), warmupFailures, interrupted, List.copyOf(errors));
    }

    private record Span(long nanos, CounterSample growth) {}

    private void connect(Deployment deployment, Workload workload) {
        SplittableRandom seeds = new SplittableRandom(plan.seed() + ((long) plan.client() << 32));

        for (int i = 0; i < plan.threads(); i++) {
            int number = i;
            long seed = seeds.nextLong();
            ClientThread thread = new ClientThread(
                    number,
                    clock,
                    () -> deployment.connect(number, plan.window()),
                    session -> new OperationLoop(session, workload, seed, plan, number, clock, collector),
                    start,
                    release);
            var unused = WaitLimit.unparkAfter(List.of(thread.ran));

            threads.add(thread);
        }
        waitLimit.await(threads.stream().map(thread -> thread.connected).toList(), clock, sleeper);
        for (ClientThread thread : threads) {
            try {
                ClientThread.Connection connection = thread.connected.join();
                sessions.add(connection.session());
                meters.add(connection.meter());
                loops.add(connection.loop());
            } catch (CompletionException e) {
                if (e.getCause() instanceof BadInputException badInput) {
                    throw badInput;
                }
                throw new RunFailedException("cannot open a session: " + describe(e), e);
            }
        }
    }

    private Span measure(CounterReader counters) {
        IntervalReading first = read(counters, 0);
        barrier.awaitStart();
        RunPeriod period = new RunPeriod(clock.nanos(), plan);
        healthyAt = period.origin();
        collector.open(
                period.start(),
                System.currentTimeMillis() + plan.extent().warmup().toMillis());
        start.complete(period);
        try {
            if (period.start() > period.origin()) {
                superviseUntil(period, period.start(), () -> true, counters);
                first = read(counters, Math.max(0, clock.nanos() - period.start()));
                endedInWarmup = sum(OperationLoop::answered) + sum(OperationLoop::failed);
            }
            readings.accept(first);
            readAt = period.start() + READING_NANOS;
            long earliestEnd = period.start() + plan.shortestNanos();
            boolean ranOut = superviseUntil(period, earliestEnd, this::allRan, counters);
            IntervalReading last = read(counters, clock.nanos() - period.start());
            readings.accept(last);
            barrier.periodEnded();
            while (!allRan()) {
                sleeper.sleep(TICK_NANOS);
                supervise(period, clock.nanos());
            }
            long lastEnded =
                    loops.stream().mapToLong(OperationLoop::lastEndedAt).max().orElse(0);
            long end = ranOut ? Math.min(period.deadline(), Math.max(lastEnded, earliestEnd)) : period.deadline();
            return new Span(Math.max(0, end - period.start()), last.counters().minus(first.counters()));
        } finally {
            period.cutShort(clock.nanos(), 0);
        }
    }

    private IntervalReading read(CounterReader counters, long elapsedNanos) {
        return new IntervalReading(elapsedNanos, sum(OperationLoop::answered), counters.read());
    }

    /** Returns true once it is {@code time} or later and the condition holds, or false at the deadline. */
    private boolean superviseUntil(RunPeriod period, long time, BooleanSupplier condition, CounterReader counters) {
        while (true) {
            boolean holds = condition.getAsBoolean();
            long now = clock.nanos();
            supervise(period, now);
            if (now >= period.deadline()) {
                return false;
            }
            if (holds && now >= time) {
                return true;
            }
            loops.forEach(each -> each.depositUpTo(now - DEPOSIT_LAG_NANOS));
            watcher.accept(progress(period, now));
            if (now >= readAt) {
                readings.accept(read(counters, clock.nanos() - period.start()));
                readAt = now + READING_NANOS - (now - readAt) % READING_NANOS;
            }
            long wakeAt = Math.min(Math.min(period.deadline(), readAt), now < time ? time : RunPeriod.NEVER);
            sleeper.sleep(Math.min(TICK_NANOS, wakeAt - clock.nanos()));
        }
    }

    private void supervise(RunPeriod period, long now) {
        if (noticeStop()) {
            interrupted = true;
            period.cutShort(now, STOPPED_DRAIN_NANOS);
        }
        if (now < period.deadline() && silentTooLong(now)) {
            errors.add(gaveUp(plan));
            period.cutShort(now, 0);
        }
        for (int i = 0; i < threads.size(); i++) {
            ClientThread thread = threads.get(i);
            if (thread.ran.isCompletedExceptionally()) {
                period.cutShort(now, STOPPED_DRAIN_NANOS);
            } else if (!thread.ran.isDone() && now >= loops.get(i).drainedBy() + STUCK_NANOS) {
                errors.add("a call into the binding had not returned when the run ended");
                thread.abandon();
                stuck.add(thread);
            }
        }
    }

    static String gaveUp(RunPlan plan) {
        return "gave up: the store answered nothing for " + plan.giveUp().toMillis() / 1e3 + " s (see giveup)";
    }

    private boolean noticeStop() {
        if (stoppedAt == RunPeriod.NEVER && stopRequested.getAsBoolean()) {
            stoppedAt = clock.nanos();
        }
        return stoppedAt != RunPeriod.NEVER;
    }

    private boolean stopOverdue() {
        return noticeStop() && clock.nanos() - stoppedAt >= WaitLimit.AFTER_STOP.toNanos();
    }

    private boolean silentTooLong(long now) {
        long answered = sum(OperationLoop::answered);
        long failed = sum(OperationLoop::failed);
        boolean nothingAsked = failed == failedSeen && sum(OperationLoop::begun) == answered + failed;
        if (answered != answeredSeen || nothingAsked) {
            answeredSeen = answered;
            failedSeen = failed;
            healthyAt = now;
        }
        return !plan.giveUp().isZero() && now - healthyAt >= plan.giveUp().toNanos();
    }

    private Progress progress(RunPeriod period, long now) {
        long elapsed = now - period.start();
        long ended = elapsed < 0 ? 0 : sum(OperationLoop::answered) + sum(OperationLoop::failed) - endedInWarmup;
        return Progress.of(plan.extent(), elapsed, ended, collector);
    }

    /** Lets the sessions close, and returns false if that takes over a second. A stopped run does not wait to see. */
    private boolean closesPromptly() {
        release.complete(null);
        return noticeStop() || awaitClosed(threads, SLOW_CLOSE_NANOS);
    }

    /** Returns false if those threads have not all closed their sessions within that time. */
    private boolean awaitClosed(List<ClientThread> closing, long nanos) {
        CompletableFuture<?> all = WaitLimit.unparkAfter(
                closing.stream().map(thread -> thread.closed).toList());
        long deadline = clock.nanos() + nanos;
        while (!all.isDone() && clock.nanos() < deadline) {
            sleeper.sleep(deadline - clock.nanos());
        }
        return all.isDone();
    }

    private void close() {
        start.cancel(false);
        release.complete(null);
        if (!awaitClosed(stuck, STUCK_CLOSE_NANOS)) {
            stuck.forEach(thread -> thread.closed.completeExceptionally(new TimeoutException()));
        }
        List<ClientThread> opened = threads.stream()
                .filter(thread -> !thread.connected.isCompletedExceptionally())
                .toList();
        waitLimit.await(opened.stream().map(thread -> thread.closed).toList(), clock, sleeper);
        for (ClientThread thread : opened) {
            noteFailure(thread.closed, "a session did not close cleanly: ");
            if (thread.ran.isDone() && !start.isCancelled()) {
                noteFailure(thread.ran, "a client thread failed: ");
            }
        }
    }

    private void noteFailure(CompletableFuture<?> stage, String what) {
        try {
            stage.join();
        } catch (CompletionException e) {
            errors.add(what + describe(e));
        }
    }

    private boolean allRan() {
        return threads.stream().allMatch(thread -> thread.ran.isDone());
    }

    private long sum(ToLongFunction<OperationLoop> counter) {
        return loops.stream().mapToLong(counter).sum();
    }

    private static String describe(CompletionException wrapper) {
        Throwable cause = wrapper.getCause();
        if (cause instanceof TimeoutException) {
            return "it took too long";
        }
        if (cause instanceof OutOfMemoryError) {
            return cause + "; use fewer threads or a smaller window, or give more with -jvm-args -Xmx2g";
        }
        return cause instanceof RunFailedException ? String.valueOf(cause.getMessage()) : String.valueOf(cause);
    }
}
