package io.reachbench.client.driver;

import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.SampleBuffer;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.measure.Timing;
import io.reachbench.client.workload.Action;
import io.reachbench.client.workload.RecordedOperations;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.Workload;
import io.reachbench.net.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One client thread's loop. Each lane holds one operation at a time: fill the idle lanes, poll the session, record
 * what has ended, and again. Nothing here allocates or locks for an operation.
 */
final class OperationLoop {
    private static final long MAX_WAIT_NANOS = 20_000_000;
    private static final long RECORDED_WAIT_NANOS = 100_000;

    /** Operations issued in a row before the loop looks at anything else, when each ends within its submit. */
    private static final int MIN_BURST = 64;

    /**
     * The heap for the results of all lanes together. A scan that passes its lane's part keeps only its latest rows.
     */
    private static final long RESULT_BYTES = 64 << 20;

    private final class Lane {
        final Operation operation = new Operation(ignored -> onEnd());
        final Transaction forWarmup;
        final Transaction forPeriod;
        Transaction transaction;
        Action action = Action.READ;

        @Nullable
        OutcomeTally keySpace;

        boolean busy;
        boolean submitted;
        boolean measured;
        long dueAt;
        long begunAt;
        long submittedAt;
        long endedAt;
        long resumeAt;

        Lane(Function<Operation, Transaction> transactions, @Nullable Function<Operation, Transaction> warmups) {
            operation.limitResultBytes(RESULT_BYTES / plan.threads() / plan.window());
            forPeriod = transactions.apply(operation);
            forWarmup = warmups == null ? forPeriod : warmups.apply(operation);
            transaction = forWarmup;
        }

        private void onEnd() {
            if (!submitted) {
                throw new IllegalStateException("the session completed an operation that was not outstanding");
            }
            submitted = false;
            endedAt = readClock();
            ended.add(this);
        }
    }

    private final Session session;
    private final RunPlan plan;
    private final int thread;
    private final Clock clock;
    private final TallyCollector collector;
    private final OutcomeTally tally = new OutcomeTally();
    private final SampleBuffer samples;
    private final long arrivalSeed;
    private final @Nullable RecordedOperations recorded;
    private final boolean recordedTimes;
    private final List<Lane> all = new ArrayList<>();
    private final Lane[] idle;
    private final ArrayDeque<Lane> ended = new ArrayDeque<>();
    private final ArrayDeque<Lane> paused = new ArrayDeque<>();

    // Written by this thread alone, and read by the driver's. They include the warm-up.
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();

    private volatile RunPeriod period;
    private int idleCount;
    private long quota;
    private boolean warming = true;
    private boolean awaitingRecorded;
    private boolean virtualTime;
    private @Nullable ArrivalSchedule schedule;
    private long depositAt;
    private long dueAt;
    private long lastReading;
    private long lastEndedAt;
    private volatile long issuedAllAt = RunPeriod.NEVER;
    private volatile boolean abandoned;

    OperationLoop(
            Session session,
            Workload workload,
            long seed,
            RunPlan plan,
            int thread,
            Clock clock,
            TallyCollector collector) {
        this.session = session;
        this.plan = plan;
        this.thread = thread;
        this.clock = clock;
        this.collector = collector;
        period = new RunPeriod(RunPeriod.NEVER, plan);
        quota = plan.quota(thread);
        samples = new SampleBuffer(collector);
        // Streams of their own, so that neither the arrivals nor the warm-up's length changes the measured operations.
        SplittableRandom otherStreams = new SplittableRandom(~seed);
        arrivalSeed = otherStreams.nextLong();
        Function<Operation, Transaction> transactions = workload.join(new SplittableRandom(seed));
        Function<Operation, Transaction> warmups =
                workload.warmsUpApart() && !plan.extent().warmup().isZero() ? workload.join(otherStreams) : null;
        for (int i = 0; i < plan.window(); i++) {
            all.add(new Lane(transactions, warmups));
        }
        idle = all.toArray(new Lane[0]);
        idleCount = idle.length;
        recorded = idle[0].forPeriod.recorded();
        recordedTimes = recorded != null && recorded.timed();
    }

    /** Returns when every operation has ended, or the drain is over. Call {@link #finish} next. */
    void run(RunPeriod runPeriod) {
        period = runPeriod;
        scheduleFrom(period.origin());
        depositAt = period.start() + collector.intervalNanos();
        samples.open(period.start());
        while (!abandoned) {
            readClock();
            issue();
            long now = readClock();
            depositIfDue(now);
            boolean issuing = quota > 0 && now < period.deadline();
            if (!issuing && (idleCount == idle.length || now >= drainedBy())) {
                return;
            }
            long wakeAt = issuing ? Math.min(period.deadline(), nextIssueAt()) : drainedBy();
            if (!paused.isEmpty()) {
                wakeAt = Math.min(wakeAt, paused.element().resumeAt);
            }
            if (wakeAt > now || idleCount < idle.length) {
                session.poll(Math.max(0, Math.min(MAX_WAIT_NANOS, wakeAt - now)));
            }
            resume(now);
            processEnded();
        }
    }

    /**
     * Counts what is still outstanding as unanswered and what is overdue as unsent, and deposits the tally, the first
     * time it is called. The driver's thread calls it for a thread that is stuck in its session.
     */
    synchronized void finish() {
        if (abandoned) {
            return;
        }
        abandoned = true;
        long now = clock.nanos();
        for (Lane lane : all) {
            if (lane.busy) {
                Operation.Kind kind = lane.operation.kind();
                boolean readOnly = kind == Operation.Kind.READ || kind == Operation.Kind.SCAN;
                lane.endedAt = now;
                record(lane, readOnly ? Status.TIMEOUT : Status.UNKNOWN, "no answer had come when the run ended");
            }
        }
        long end = Math.min(now, period.deadline());
        endWarmupBy(end);
        if (schedule != null && !warming && quota > 0) {
            tally.countUnsent(Math.min(quota, schedule.skipTo(end)));
        } else if (recorded != null && recordedTimes && !warming) {
            tally.countUnsent(recorded.skipTo(end - period.origin()));
        }
        samples.depositAll();
        collector.deposit(tally);
    }

    /** For this loop's own thread. */
    void depositIfDue(long now) {
        if (now >= depositAt) {
            samples.depositUpTo(now);
            collector.deposit(tally);
            depositAt = now + collector.intervalNanos() - (now - depositAt) % collector.intervalNanos();
        }
    }

    /** Keeps the clock still while a trace is read, so that the reader's speed cannot change the run. */
    void useVirtualTime() {
        virtualTime = true;
    }

    /** Whether its operations are due at the times of a trace. */
    boolean hasRecordedTimes() {
        return recordedTimes;
    }

    /** Whether the last operation has been issued. */
    boolean hasIssuedAll() {
        return issuedAllAt != RunPeriod.NEVER;
    }

    /** For the driver's thread, since this one may be blocked in its session when a second ends. */
    void depositUpTo(long time) {
        samples.depositUpTo(time);
    }

    /** When this thread stops waiting for answers. */
    long drainedBy() {
        return Math.min(issuedAllAt, period.deadline()) + period.drainNanos();
    }

    synchronized long lastEndedAt() {
        return lastEndedAt;
    }

    long begun() {
        return begun.get();
    }

    long answered() {
        return answered.get();
    }

    long failed() {
        return failed.get();
    }

    private void scheduleFrom(long time) {
        schedule =
                plan.target() == 0 ? null : ArrivalSchedule.of(plan, thread, time, new SplittableRandom(arrivalSeed));
        dueAt = schedule == null ? time : schedule.dueAt();
    }

    /** The schedule starts afresh, so that the backlog of a cold store is not charged to the warm one. */
    private void endWarmupBy(long now) {
        if (warming && now >= period.start()) {
            warming = false;
            scheduleFrom(period.start());
        }
    }

    private long nextIssueAt() {
        if (idleCount == 0) {
            return RunPeriod.NEVER;
        }
        if (awaitingRecorded) {
            return lastReading + RECORDED_WAIT_NANOS;
        }
        return warming ? Math.min(dueAt, period.start()) : dueAt;
    }

    /** Whether the next recorded operation is ready. When they run out, this thread stops issuing. */
    private boolean hasNext(RecordedOperations source) {
        long due = virtualTime ? source.awaitNextDueNanos() : source.nextDueNanos();
        awaitingRecorded = due == RecordedOperations.NOT_READY;
        if (due == RecordedOperations.ENDED) {
            quota = 0;
            issuedAllAt = lastReading;
        } else if (recordedTimes && !awaitingRecorded) {
            dueAt = period.origin() + due;
        }
        return quota > 0 && !awaitingRecorded;
    }

    private void issue() {
        for (int burst = Math.max(MIN_BURST, idle.length); burst > 0 && idleCount > 0 && quota > 0; burst--) {
            endWarmupBy(lastReading);
            if (recorded != null && !abandoned && !hasNext(recorded)) {
                return;
            }
            if (lastReading >= period.deadline() || lastReading < dueAt || lastReading >= depositAt || abandoned) {
                return;
            }
            Lane lane = idle[--idleCount];
            lane.measured = !warming;
            lane.transaction = warming ? lane.forWarmup : lane.forPeriod;
            lane.action = lane.transaction.begin();
            String keySpace = lane.transaction.keySpace();
            lane.keySpace = keySpace == null ? null : tally.keySpace(keySpace);
            lane.busy = true;
            // Read after the request is built, so that its latency does not include our own work.
            long now = readClock();
            lane.begunAt = now;
            if (lane.measured && --quota == 0) {
                issuedAllAt = now;
            }
            increment(begun);
            lane.dueAt = dueAt;
            if (schedule != null) {
                schedule.advance();
                dueAt = schedule.dueAt();
            }
            submit(lane, now);
            processEnded();
        }
    }

    private void resume(long now) {
        for (int left = paused.size(); left > 0 && paused.element().resumeAt <= now; left--) {
            submit(paused.remove(), clock.nanos());
        }
    }

    private void submit(Lane lane, long now) {
        lane.submittedAt = now;
        lane.submitted = true;
        session.submit(lane.operation);
    }

    private void processEnded() {
        while (!ended.isEmpty() && !abandoned) {
            Lane lane = ended.remove();
            Status status = lane.measured && lane.transaction.checksData() ? verify(lane) : lane.transaction.verdict();
            String cause = status.answered() ? "" : lane.transaction.cause();
            Operation.Kind kind = lane.operation.kind();
            if (status.answered() && endedInPeriod(lane)) {
                tally.countAnsweredRequest(lane.operation.cacheHit());
                if (lane.keySpace != null) {
                    lane.keySpace.countAnsweredRequest(lane.operation.cacheHit());
                }
            }
            long pauseNanos = lane.transaction.advance(status);
            boolean step = pauseNanos != Transaction.DONE || lane.action == Action.READ_MODIFY_WRITE;
            if (step && lane.measured) {
                record(lane, Timing.STEP, Action.of(kind), status, lane.submittedAt);
                if (schedule != null || recordedTimes) {
                    record(lane, Timing.SCHEDULED_STEP, Action.of(kind), status, lane.dueAt);
                }
            }
            if (pauseNanos == Transaction.DONE) {
                record(lane, status, cause);
                idle[idleCount++] = lane;
            } else if (status.answered()) {
                submit(lane, clock.nanos());
            } else {
                lane.resumeAt = lane.endedAt + pauseNanos;
                paused.add(lane);
            }
        }
    }

    private Status verify(Lane lane) {
        long from = clock.nanos();
        Status status = lane.transaction.verdict();
        // YCSB's check calls a missing record an error.
        Status check = status == Status.NOT_FOUND ? Status.ERROR : status;
        samples.record(Timing.VERIFY, Action.of(lane.operation.kind()), check, from, readClock());
        return status;
    }

    private void record(Lane lane, Status status, String cause) {
        lane.busy = false;
        lastEndedAt = Math.max(lastEndedAt, lane.endedAt);
        increment(status.answered() ? answered : failed);
        if (status.answered() && endedInPeriod(lane)) {
            tally.countAnsweredOperation();
        }
        if (lane.measured) {
            record(lane, Timing.OPERATION, lane.action, status, lane.begunAt);
            if (schedule != null || recordedTimes) {
                record(lane, Timing.SCHEDULED_OPERATION, lane.action, status, lane.dueAt);
                tally.noteLag(lane.begunAt - lane.dueAt);
            }
            if (!status.answered()) {
                tally.countFailure(status, cause);
            }
        }
    }

    private void record(Lane lane, Timing timing, Action action, Status status, long from) {
        samples.record(timing, action, status, from, lane.endedAt);
        if (lane.keySpace != null) {
            lane.keySpace.record(LatencyKey.index(timing, action, status), lane.endedAt - from);
        }
    }

    private boolean endedInPeriod(Lane lane) {
        return lane.endedAt >= period.start() && lane.endedAt < period.deadline();
    }

    private long readClock() {
        lastReading = clock.nanos();
        return lastReading;
    }

    private static void increment(AtomicLong counter) {
        counter.setOpaque(counter.getPlain() + 1);
    }
}
