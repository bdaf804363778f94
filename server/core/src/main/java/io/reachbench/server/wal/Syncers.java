package io.reachbench.server.wal;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that sync an engine's own log. All commits that arrive while they are busy share the next sync. */
public final class Syncers implements AutoCloseable {
    private final DurableCommits commits = new DurableCommits(0);
    private final WalThreads threads = new WalThreads(commits::fail);
    private final Lock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private long started;
    private boolean wanted;
    private boolean closing;

    /** @param sync makes durable all that was written before it is called */
    public Syncers(int count, Runnable sync, Counters counters) {
        for (int i = 0; i < count; i++) {
            Counter syncs = counters.declare(Metrics.ENGINE_SYNCS);
            Counter nanos = counters.declare(Metrics.WAL_SYNCER_NANOS);
            threads.start("wal-syncer-" + i, () -> {
                for (long ticket = next(); ticket > 0; ticket = next()) {
                    long start = System.nanoTime();
                    sync.run();
                    nanos.add(System.nanoTime() - start);
                    syncs.increment();
                    commits.succeed(ticket, ticket);
                }
            });
        }
    }

    public DurableCommits commits() {
        return commits;
    }

    /** Returns the ticket of a sync that has yet to start. */
    public long request() {
        commits.requireHealthy();
        lock.lock();
        try {
            if (!wanted) {
                wanted = true;
                work.signal();
            }
            return started + 1;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for a request, and returns its ticket, or 0 at the end. */
    private long next() {
        lock.lock();
        try {
            while (!wanted && !closing) {
                work.awaitUninterruptibly();
            }
            if (!wanted) {
                return 0;
            }
            wanted = false;
            return ++started;
        } finally {
            lock.unlock();
        }
    }

    /** Finishes the syncs that were asked for. */
    @Override
    public void close() {
        lock.lock();
        try {
            closing = true;
            work.signalAll();
        } finally {
            lock.unlock();
        }
        threads.join();
    }
}
