package io.reachbench.server.wal;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.util.concurrent.Semaphore;

/** Threads that sync an engine's own log. All commits that arrive while they are busy share the next sync. RocksDB
 * buffers its log, and a syncer's {@code flushWal(true)} writes and forces it before a commit is acknowledged. */
public final class Syncers implements AutoCloseable {
    private final DurableCommits commits = new DurableCommits(0);
    private final WalThreads threads = new WalThreads(commits::fail);
    private final int count;

    /** Has a permit for the sync that is wanted, and at the end one for each thread. */
    private final Semaphore work = new Semaphore(0);

    private long started;
    private boolean wanted;

    /** @param sync makes durable all that was written before it is called */
    public Syncers(int count, Runnable sync, Counters counters) {
        this.count = count;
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
    public synchronized long request() {
        commits.requireHealthy();
        if (!wanted) {
            wanted = true;
            work.release();
        }
        return started + 1;
    }

    /** Waits for a request, and returns its ticket, or 0 at the end. */
    private long next() {
        work.acquireUninterruptibly();
        synchronized (this) {
            long ticket = wanted ? ++started : 0;
            wanted = false;
            return ticket;
        }
    }

    /** Finishes the syncs that were asked for. */
    @Override
    public void close() {
        work.release(count);
        threads.join();
    }
}
