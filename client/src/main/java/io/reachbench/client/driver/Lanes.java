package io.reachbench.client.driver;

import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.client.measure.Ledger;
import io.reachbench.client.measure.Tally;
import io.reachbench.client.workload.Action;
import io.reachbench.client.workload.Transaction;
import io.reachbench.net.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * One client thread's loop. Each lane holds one operation at a time: fill the idle lanes, poll the session, record
 * what has ended, and again. Nothing here allocates or locks for an operation.
 */
final class Lanes {
    private static final long MAX_WAIT_NANOS = 20_000_000;
    private static final long DEPOSIT_NANOS = 1_000_000_000;

    /** Operations issued in a row before the loop looks at anything else, when each ends within its submit. */
    private static final int MIN_BURST = 64;

    private final class Lane {
        final Operation operation = new Operation(ignored -> onEnd());
        final Transaction transaction;
        Action action = Action.READ;
        boolean busy;
        boolean submitted;
        long begunAt;
        long submittedAt;
        long endedAt;
        long resumeAt;

        Lane(Function<Operation, Transaction> transactions) {
            transaction = transactions.apply(operation);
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
    private final Plan plan;
    private final int thread;
    private final Clock clock;
    private final Ledger ledger;
    private final Tally tally = new Tally();
    private final List<Lane> all = new ArrayList<>();
    private final Lane[] idle;
    private final ArrayDeque<Lane> ended = new ArrayDeque<>();
    private final ArrayDeque<Lane> paused = new ArrayDeque<>();

    // Written by this thread alone, and read by the driver's. They include the warm-up.
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();

    private volatile Period period;
    private int idleCount;
    private long quota;
    private long dueAt;
    private long lastReading;
    private long lastEndedAt;
    private volatile long issuedAllAt = Period.NEVER;
    private volatile boolean abandoned;

    Lanes(
            Session session,
            Function<Operation, Transaction> transactions,
            Plan plan,
            int thread,
            Clock clock,
            Ledger ledger) {
        this.session = session;
        this.plan = plan;
        this.thread = thread;
        this.clock = clock;
        this.ledger = ledger;
        period = new Period(Period.NEVER, plan);
        quota = plan.quota(thread);
        for (int i = 0; i < plan.window(); i++) {
            all.add(new Lane(transactions));
        }
        idle = all.toArray(new Lane[0]);
        idleCount = idle.length;
    }

    /** Returns when every operation has ended, or the drain is over. Call {@link #finish} next. */
    void run(Period runPeriod) {
        period = runPeriod;
        dueAt = period.origin() + plan.dueNanos(thread, 0);
        long depositAt = period.start() + DEPOSIT_NANOS;
        while (!abandoned) {
            readClock();
            issue();
            long now = readClock();
            if (now >= depositAt) {
                ledger.deposit(tally);
                depositAt = now + DEPOSIT_NANOS - (now - depositAt) % DEPOSIT_NANOS;
            }
            boolean issuing = quota > 0 && now < period.deadline();
            if (!issuing && (idleCount == idle.length || now >= drainedBy())) {
                return;
            }
            long wakeAt = issuing ? Math.min(period.deadline(), idleCount > 0 ? dueAt : Period.NEVER) : drainedBy();
            if (!paused.isEmpty()) {
                wakeAt = Math.min(wakeAt, paused.element().resumeAt);
            }
            if (wakeAt > now || idleCount < idle.length) {
                session.poll(Math.max(0, Math.min(MAX_WAIT_NANOS, wakeAt - now)));
            }
            resume(now);
            settle();
        }
    }

    /**
     * Counts what is still outstanding as unanswered and hands in the tally, the first time it is called. The driver's
     * thread calls it for a thread that is stuck in its session.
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
        ledger.deposit(tally);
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

    private void issue() {
        for (int burst = Math.max(MIN_BURST, idle.length); burst > 0 && idleCount > 0 && quota > 0; burst--) {
            if (lastReading >= period.deadline() || lastReading < dueAt || abandoned) {
                return;
            }
            Lane lane = idle[--idleCount];
            lane.action = lane.transaction.begin();
            lane.busy = true;
            // Read after the request is built, so that its latency does not include our own work.
            long now = readClock();
            lane.begunAt = now;
            if (now >= period.start() && --quota == 0) {
                issuedAllAt = now;
            }
            increment(begun);
            dueAt = period.origin() + plan.dueNanos(thread, begun.getPlain());
            submit(lane, now);
            settle();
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

    private void settle() {
        while (!ended.isEmpty() && !abandoned) {
            Lane lane = ended.remove();
            Status status = lane.transaction.verdict();
            String cause = status.answered() ? "" : lane.transaction.cause();
            Operation.Kind kind = lane.operation.kind();
            if (status.answered() && endedInPeriod(lane)) {
                tally.countAnsweredRequest(lane.operation.cacheHit());
            }
            long pauseNanos = lane.transaction.advance(status);
            boolean step = pauseNanos != Transaction.DONE || lane.action == Action.READ_MODIFY_WRITE;
            if (step && lane.begunAt >= period.start()) {
                tally.steps().record(Action.of(kind), status, lane.endedAt - lane.submittedAt);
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

    private void record(Lane lane, Status status, String cause) {
        lane.busy = false;
        lastEndedAt = Math.max(lastEndedAt, lane.endedAt);
        increment(status.answered() ? answered : failed);
        if (status.answered() && endedInPeriod(lane)) {
            tally.countAnsweredOperation();
        }
        if (lane.begunAt >= period.start()) {
            tally.operations().record(lane.action, status, lane.endedAt - lane.begunAt);
            if (!status.answered()) {
                tally.countFailure(status, cause);
            }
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
