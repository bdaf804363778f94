package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.process.DaemonThreads;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.PerfContext;
import org.rocksdb.Range;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;

/**
 * Compacts the keys among which scans meet more of RocksDB's delete markers than entries. Thread-safe.
 *
 * <p>RocksDB drops a marker only in a compaction, and starts those for writes. Its remedies do not help a store that is
 * only read: {@code memtable_op_scan_flush_trigger} acts at the next write, and its collector of deletions looks at
 * every key of every new file, deletes or not. Here a compaction starts once scans have lost about as much time as it
 * will take. That also bounds the work that is done in vain while a snapshot keeps the markers.
 */
final class DeleteMarkers implements AutoCloseable {
    /** Stepping over so many takes about as long as the smallest flush and compaction. */
    static final long STEP = 50_000;

    /** About what a compaction rewrites in the time that a scan takes to step over one marker. */
    private static final long BYTES_PER_MARKER = 64;

    /** Good enough for an estimate of size. */
    private static final byte[] HIGH_KEY = {-1, -1, -1, -1, -1, -1, -1, -1};

    /** RocksDB has one for each thread, whatever the database. */
    private static final ThreadLocal<@Nullable PerfContext> CONTEXTS = new ThreadLocal<>();

    private final RocksDB db;
    private final boolean mayCompact;
    private final Counter skipped;

    // Without the force, a file that overlaps no other is moved to the last level with its markers.
    private final CompactRangeOptions options =
            new CompactRangeOptions().setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);

    // The slow scans since the last compaction: the keys that they covered, and the markers that they met.
    private final Bytes first = new Bytes();
    private final Bytes last = new Bytes();
    private boolean toTheEnd;
    private long markersMet;

    /** Has no permit while a compaction runs. */
    private final Semaphore idle = new Semaphore(1);

    DeleteMarkers(RocksDB db, boolean mayCompact, Counters counters) {
        this.db = db;
        this.mayCompact = mayCompact;
        skipped = counters.declare(Metrics.ENGINE_SKIPPED_DELETES);
        // The first call makes the flag, which must not race with the compaction that reads it.
        options.setExclusiveManualCompaction(false).setCanceled(false);
    }

    /** How many markers the calling thread has stepped over, in any database. */
    long skippedByThisThread() {
        PerfContext context = CONTEXTS.get();
        if (context == null) {
            context = db.getPerfContext();
            CONTEXTS.set(context);
        }
        return context.getInternalDeleteSkippedCount();
    }

    /** @param to the last key that the scan visited, or null if it ran out of keys */
    synchronized void noteScan(Bytes from, @Nullable Bytes to, long entries, long markers) {
        skipped.add(markers);
        if (!mayCompact || markers <= entries || idle.availablePermits() == 0) {
            return;
        }
        if (markersMet == 0 || from.compare(first) < 0) {
            first.set(from);
        }
        if (to == null) {
            toTheEnd = true;
        } else if (to.compare(last) > 0) {
            last.set(to);
        }
        long before = markersMet;
        markersMet += markers;
        if (markersMet / STEP > before / STEP) {
            compactIfWorthIt();
        }
    }

    private void compactIfWorthIt() {
        byte[] begin = Arrays.copyOf(first.array(), first.length());
        byte[] end = toTheEnd ? null : Arrays.copyOf(last.array(), last.length());
        if (markersMet < bytesBetween(begin, end == null ? HIGH_KEY : end) / BYTES_PER_MARKER) {
            return;
        }
        markersMet = 0;
        toTheEnd = false;
        last.clear();
        // It only waits. The work is done by RocksDB's background threads, on their CPUs.
        DaemonThreads.start("rocksdb:markers", () -> compact(begin, end));
        idle.acquireUninterruptibly();
    }

    private long bytesBetween(byte[] begin, byte[] end) {
        if (Arrays.compareUnsigned(begin, end) >= 0) {
            return 0;
        }
        try (Slice from = new Slice(begin);
                Slice to = new Slice(end)) {
            return db.getApproximateSizes(List.of(new Range(from, to)), SizeApproximationFlag.INCLUDE_FILES)[0];
        }
    }

    private void compact(byte[] begin, byte @Nullable [] end) {
        try {
            db.compactRange(db.getDefaultColumnFamily(), begin, end, options);
        } catch (RocksDBException e) {
            // Either it was cancelled, or the disk failed, and RocksDB then reports that to the next write.
        } finally {
            idle.release();
        }
    }

    /** Cancels a compaction and waits for its end. Call it after the last scan, and before the database closes. */
    @Override
    public synchronized void close() {
        options.setCanceled(true);
        idle.acquireUninterruptibly();
        options.close();
    }
}
