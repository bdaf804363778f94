package io.reachbench.harness.verify.live;

import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.harness.verify.History;
import io.reachbench.harness.verify.Values;
import io.reachbench.net.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A thread of a {@link RecordedLoad}: its own pass first, then the shared one, and random operations besides. */
final class LiveClient {
    static final int WINDOW = 32;
    static final long NOT_YET = Long.MAX_VALUE;

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Half of the random operations go to these, so that clients meet on them. */
    static final int CONTENDED_KEYS = 64;

    private static final int MAX_LARGE_BYTES = 4000;
    private static final int MAX_SCAN_RECORDS = 10;

    private final RecordedLoad load;
    private final String name;
    private final SplittableRandom random;
    private final Deque<Request> idle = new ArrayDeque<>();
    private long nextSlow;
    private volatile @Nullable KeySweep sent;

    /** A quiet client works on its own pass alone, and otherwise sends nothing. */
    final boolean quiet;

    volatile KeySweep own = new KeySweep(Operation.Kind.READ, 0);

    /** When an operation that began after {@link RecordedLoad#outageBegan} was first answered. */
    volatile long resumedAt = NOT_YET;

    private final class Request {
        final Operation operation = new Operation(this::ended);
        History.@Nullable Call call;

        @Nullable
        KeySweep pass;

        int key;
        long began;

        private void ended(Operation ended) {
            if (call != null) {
                call.end(ended);
            }
            load.count(ended.status());
            if (pass != null) {
                pass.ended(key, ended.status().answered());
            }
            long outage = load.outageBegan;
            if (ended.status().answered() && began > outage && (resumedAt == NOT_YET || resumedAt < outage)) {
                resumedAt = Clock.SYSTEM.nanos();
            } else if (!ended.status().answered()
                    && ended.status() != Status.UNKNOWN
                    && ended.status() != Status.TIMEOUT) {
                load.fail("an operation on " + ended.key() + " ended " + ended.status() + ": " + ended.cause());
            }
            idle.add(this);
        }
    }

    LiveClient(RecordedLoad load, String name, SplittableRandom random, boolean quiet) {
        this.quiet = quiet;
        this.load = load;
        this.name = name;
        this.random = random;
        for (int i = 0; i < WINDOW; i++) {
            idle.add(new Request());
        }
    }

    /** Returns true once the load has ended and nothing is outstanding, or false at once if it was abandoned. */
    boolean run(Session session) {
        while (load.pace != RecordedLoad.Pace.ENDED || idle.size() < WINDOW) {
            if (load.pace == RecordedLoad.Pace.ABANDONED) {
                return false;
            }
            KeySweep mine = own;
            for (int left = idle.size(); left > 0 && fill(idle.element(), mine); left--) {
                Request request = idle.remove();
                request.began = Clock.SYSTEM.nanos();
                request.call = load.history.begin(name, request.operation);
                session.submit(request.operation);
            }
            session.poll(POLL_NANOS);
            sent = mine;
        }
        return true;
    }

    /** Whether it has sent as much of its own pass as its window had room for. */
    boolean hasSent(KeySweep pass) {
        return pass.equals(sent);
    }

    /** Gives the request its next operation, if one is due. */
    private boolean fill(Request request, KeySweep mine) {
        RecordedLoad.Pace pace = load.pace;
        KeySweep pass = mine;
        Integer key = pass.take();
        if (key == null && quiet) {
            return false;
        } else if (key == null) {
            pass = load.pass;
            key = pace == RecordedLoad.Pace.FULL && random.nextInt(5) == 0 ? null : pass.take();
        }
        request.pass = key == null ? null : pass;
        if (key != null) {
            request.key = key;
            prepare(request.operation, pass.kind, key, load.valueBytes);
            return true;
        }
        long now = Clock.SYSTEM.nanos();
        if (pace != RecordedLoad.Pace.FULL && (pace != RecordedLoad.Pace.CALM || now < nextSlow)) {
            return false;
        }
        nextSlow = now + load.slowIntervalNanos;
        int keys = random.nextBoolean() ? Math.min(CONTENDED_KEYS, load.keys.size()) : load.keys.size();
        int roll = random.nextInt(100);
        Operation.Kind kind = roll < 25
                ? (roll < 2 ? Operation.Kind.SCAN : Operation.Kind.READ)
                : roll < 28 ? Operation.Kind.DELETE : roll < 32 ? Operation.Kind.UPDATE : Operation.Kind.INSERT;
        int length = random.nextInt(Values.MIN_BYTES, roll < 96 ? load.valueBytes + 1 : MAX_LARGE_BYTES);
        prepare(request.operation, kind, random.nextInt(keys), length);
        return true;
    }

    private void prepare(Operation operation, Operation.Kind kind, int key, int length) {
        operation.reset(kind, Values.TABLE).key().set(load.keys.get(key));
        if (kind == Operation.Kind.SCAN) {
            operation.limitScan(random.nextInt(1, MAX_SCAN_RECORDS + 1));
        } else if (kind == Operation.Kind.INSERT || kind == Operation.Kind.UPDATE) {
            String field = kind == Operation.Kind.INSERT ? Values.FIRST : Values.SECOND;
            Values.add(operation.row(), field, load.writes.incrementAndGet(), length);
        }
    }
}
