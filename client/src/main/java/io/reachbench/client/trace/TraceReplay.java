package io.reachbench.client.trace;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.client.workload.Action;
import io.reachbench.client.workload.RandomValues;
import io.reachbench.client.workload.RecordedOperations;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.Workload;
import io.reachbench.process.DaemonThreads;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Distributes the requests that a thread of its own produces to the client threads, one each in turn. All read the same
 * ring of blocks, and a block is refilled once the last has passed it, so no thread gets more than the ring ahead of
 * another.
 */
final class TraceReplay implements Workload {
    /** Takes a producer's requests, and waits while the ring is full. */
    interface Sink {
        void add(Operation.Kind kind, Bytes key, int valueBytes, long dueNanos);
    }

    private static final int BLOCKS = 32;
    private static final long FULL_WAIT_NANOS = 1_000_000;
    private static final long MAX_SKIP_NANOS = 500_000_000;

    private final Dataset dataset;
    private final boolean timed;
    private final RequestBlock[] ring =
            Stream.generate(RequestBlock::new).limit(BLOCKS).toArray(RequestBlock[]::new);
    private final AtomicLong published = new AtomicLong();
    private final AtomicLongArray passed;
    private final AtomicInteger joined = new AtomicInteger();
    private final CompletableFuture<@Nullable Void> produced = new CompletableFuture<>();
    private volatile boolean closed;
    private volatile boolean reachedEnd;

    /** Starts the producer at once, so that the ring is full by the time the clock starts. */
    TraceReplay(Dataset dataset, int threads, boolean timed, Consumer<Sink> producer) {
        this.dataset = dataset;
        this.timed = timed;
        passed = new AtomicLongArray(threads);
        DaemonThreads.start("trace-reader", () -> produce(producer));
    }

    @Override
    public Function<Operation, Transaction> join(SplittableRandom random) {
        return new Cursor(joined.getAndIncrement(), random)::transaction;
    }

    /** Throws what stopped the producer, if the run got that far. */
    @Override
    public void close() {
        closed = true;
        try {
            if (reachedEnd) {
                produced.join();
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof BadInputException badInput) {
                throw badInput;
            }
            throw new RunFailedException("cannot read the trace: " + e.getCause(), e);
        }
    }

    private void produce(Consumer<Sink> producer) {
        try {
            try {
                producer.accept(this::add);
            } finally {
                published.incrementAndGet();
            }
            produced.complete(null);
        } catch (CancellationException e) {
            produced.complete(null);
        } catch (RuntimeException | Error e) {
            produced.completeExceptionally(e);
        }
    }

    private void add(Operation.Kind kind, Bytes key, int valueBytes, long dueNanos) {
        if (!block(published.getPlain()).add(kind, key, valueBytes, dueNanos)) {
            return;
        }
        // The block after the full one is claimed first, so that there is always one to publish at the end.
        long next = published.getPlain() + 1;
        for (int thread = 0; thread < passed.length(); thread++) {
            while (closed || passed.get(thread) + BLOCKS <= next) {
                if (closed) {
                    throw new CancellationException();
                }
                LockSupport.parkNanos(FULL_WAIT_NANOS);
            }
        }
        block(next).clear();
        published.set(next);
    }

    private RequestBlock block(long number) {
        return ring[(int) (number & (BLOCKS - 1))];
    }

    /** One client thread's place in the ring. */
    private final class Cursor implements RecordedOperations {
        private final int thread;
        private final SplittableRandom random;
        private final String table = dataset.table();
        private final String field = dataset.fieldNames().get(0);
        private long number;
        private long available;
        private int request;

        Cursor(int thread, SplittableRandom random) {
            this.thread = thread;
            this.random = random;
            request = thread;
        }

        @Override
        public boolean timed() {
            return timed;
        }

        @Override
        public long nextDueNanos() {
            while (true) {
                if (number == available) {
                    boolean done = produced.isDone();
                    available = published.get();
                    if (number == available) {
                        if (!done) {
                            return NOT_READY;
                        }
                        reachedEnd = true;
                        return ENDED;
                    }
                }
                RequestBlock block = block(number);
                if (request < block.size()) {
                    return block.dueNanos[request];
                }
                request -= block.size();
                passed.set(thread, ++number);
            }
        }

        @Override
        public long skipTo(long nanos) {
            long giveUpAt = System.nanoTime() + MAX_SKIP_NANOS;
            long skipped = 0;
            for (long due = nextDueNanos(); due < nanos && System.nanoTime() - giveUpAt < 0; due = nextDueNanos()) {
                if (due == NOT_READY) {
                    LockSupport.parkNanos(FULL_WAIT_NANOS);
                } else {
                    request += passed.length();
                    skipped++;
                }
            }
            return skipped;
        }

        Transaction transaction(Operation operation) {
            return new Transaction(operation) {
                @Override
                public RecordedOperations recorded() {
                    return Cursor.this;
                }

                @Override
                public Action begin() {
                    return take(operation);
                }
            };
        }

        private Action take(Operation operation) {
            RequestBlock block = block(number);
            Operation.Kind kind = block.kinds[request];
            block.copyKey(request, operation.reset(kind, table).key());
            if (kind == Operation.Kind.UPDATE || kind == Operation.Kind.INSERT) {
                RandomValues.fill(operation.markUpsert().row().add(field), block.valueBytes[request], random);
            }
            request += passed.length();
            return Action.of(kind);
        }
    }
}
