package io.reachbench.server.rocksdb;

import org.jspecify.annotations.Nullable;
import org.rocksdb.PerfContext;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Times the log's part in a write. RocksDB's timers are on for that call alone, since they would slow every read. */
final class LogTimer {
    /** The Java enum lacks a level that the library has gained, so this one means "time, except for mutexes" there. */
    private static final PerfLevel TIMED = PerfLevel.ENABLE_TIME_AND_CPU_TIME_EXCEPT_FOR_MUTEX;

    private final RocksDB db;

    // The timers belong to a thread, and are shared by the databases that it writes to.
    private @Nullable Thread owner;
    private @Nullable PerfContext timers;

    LogTimer(RocksDB db) {
        this.db = db;
    }

    /** Writes the batch, and returns the nanoseconds spent on appending to the log and on switching to a new one. */
    long write(WriteOptions options, WriteBatch batch) throws RocksDBException {
        if (timers == null || !Thread.currentThread().equals(owner)) {
            owner = Thread.currentThread();
            timers = db.getPerfContext();
        }
        long before = logNanos(timers);
        db.setPerfLevel(TIMED);
        try {
            db.write(options, batch);
        } finally {
            db.setPerfLevel(PerfLevel.DISABLE);
        }
        return logNanos(timers) - before;
    }

    private static long logNanos(PerfContext timers) {
        return timers.getWriteWalTime() + timers.getWriteSchedulingFlushesCompactionsTime();
    }
}
