package io.reachbench.client.measure;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import io.reachbench.client.workload.RecordedOperations;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.Workload;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hit ratio against the count of operations. They are numbered as they begin, from the start of the warm-up, as
 * changes of popularity are, so a point lies on one side of a change.
 */
public final class HitCurve {
    public static final int MAX_POINTS = 100_000;

    /** The hit ratio of the answered requests of one interval, which ends after {@code operations}. */
    public record Point(long operations, double hitRatio) {}

    private final long interval;
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLongArray hits;
    private final AtomicLongArray misses;

    /** A curve with a point for every {@code interval} operations. With 0 it has none, and costs nothing. */
    public HitCurve(long interval) {
        this.interval = interval;
        hits = new AtomicLongArray(interval == 0 ? 0 : MAX_POINTS);
        misses = new AtomicLongArray(hits.length());
    }

    /** The same workload, with its outcomes counted here. */
    public Workload watch(Workload workload) {
        if (interval == 0) {
            return workload;
        }
        return random -> {
            Function<Operation, Transaction> transactions = workload.join(random);
            return operation -> new Watched(operation, transactions.apply(operation));
        };
    }

    /** The intervals in which any request was answered. */
    public List<Point> points() {
        return IntStream.range(0, hits.length())
                .filter(i -> hits.get(i) + misses.get(i) > 0)
                .mapToObj(i -> new Point(
                        Math.min((i + 1) * interval, begun.get()),
                        (double) hits.get(i) / (hits.get(i) + misses.get(i))))
                .toList();
    }

    /** Whether the run went on beyond the last point that there is room for. */
    public boolean isCutShort() {
        return interval > 0 && (begun.get() - 1) / interval >= MAX_POINTS;
    }

    private final class Watched extends Transaction {
        private final Transaction transaction;
        private long point;

        Watched(Operation operation, Transaction transaction) {
            super(operation);
            this.transaction = transaction;
        }

        @Override
        public Action begin() {
            point = begun.getAndIncrement() / interval;
            return transaction.begin();
        }

        @Override
        public @Nullable RecordedOperations recorded() {
            return transaction.recorded();
        }

        @Override
        public @Nullable String keySpace() {
            return transaction.keySpace();
        }

        @Override
        public Status verdict() {
            return transaction.verdict();
        }

        @Override
        public boolean checksData() {
            return transaction.checksData();
        }

        @Override
        public String cause() {
            return transaction.cause();
        }

        @Override
        public long advance(Status verdict) {
            if (verdict.answered() && point < MAX_POINTS) {
                (operation.cacheHit() ? hits : misses).incrementAndGet((int) point);
            }
            return transaction.advance(verdict);
        }
    }
}
