package io.reachbench.server.engine.rocksdb;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.wal.Syncers;
import org.jspecify.annotations.Nullable;

/** Makes one handle's writes as durable as the {@code wal} setting asks, on the caller's thread or through the syncers. */
final class Committer {
    private final Database database;
    private final @Nullable Syncers syncers;
    private final Runnable writeBatch;
    private final Counter syncs;
    private final Counter nanos;
    private final Counter walNanos;
    private boolean uncommitted;
    private long ticket;

    /** @param writeBatch gives RocksDB the handle's buffered writes */
    Committer(Database database, Runnable writeBatch, Counters counters) {
        this.database = database;
        this.writeBatch = writeBatch;
        syncers = database.syncers;
        syncs = counters.declare(Metrics.ENGINE_SYNCS);
        nanos = counters.declare(Metrics.ENGINE_NANOS);
        walNanos = counters.declare(Metrics.ENGINE_WAL_NANOS);
    }

    void noteWrite() {
        uncommitted = true;
    }

    long startCommit(Runnable onEnd) {
        if (syncers == null) {
            commit();
        } else {
            syncers.commits().whenEnded(requestSync(syncers), onEnd);
        }
        return ticket;
    }

    void commit() {
        if (syncers != null) {
            if (!syncers.commits().isCommitted(requestSync(syncers))) {
                long start = System.nanoTime();
                syncers.commits().await(ticket);
                spentInLogSince(start);
            }
        } else if (uncommitted && database.log.mode() == Wal.SYNC && database.log.syncEachCommit()) {
            synchronized (database.singleCommitLock) {
                sync();
            }
        } else if (uncommitted && database.log.mode() == Wal.SYNC) {
            sync();
        } else if (uncommitted) {
            writeBatch.run();
            if (database.logIsBuffered) {
                long start = System.nanoTime();
                database.flushLog(false);
                spentInLogSince(start);
            }
            uncommitted = false;
        }
    }

    void sync() {
        writeBatch.run();
        if (syncers != null) {
            uncommitted = true;
            commit();
            return;
        }
        long start = System.nanoTime();
        if (database.sync()) {
            syncs.increment();
            long took = System.nanoTime() - start;
            nanos.add(took);
            walNanos.add(database.log.mode() == Wal.OFF ? 0 : took);
        }
        uncommitted = false;
    }

    private long requestSync(Syncers from) {
        if (uncommitted) {
            writeBatch.run();
            ticket = from.request();
            uncommitted = false;
        }
        return ticket;
    }

    private void spentInLogSince(long start) {
        long took = System.nanoTime() - start;
        nanos.add(took);
        walNanos.add(took);
    }
}
