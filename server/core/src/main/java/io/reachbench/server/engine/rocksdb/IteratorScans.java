package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * Scans one view of a RocksDB: the present, or a snapshot. Making an iterator costs about as much as reading a short page,
 * so one serves the scans of a burst, until {@link #releaseIterator}.
 */
final class IteratorScans {
    /** An iterator holds on to the files that it began with, also after a compaction has replaced them. */
    private static final int MAX_SCANS_PER_ITERATOR = 64;

    /** Copies what fits, and returns the whole length. */
    private interface Source {
        int copyTo(byte[] target);
    }

    private final RocksDB db;
    private final ReadOptions options;
    private final DeleteMarkers markers;
    private final Bytes key = new Bytes();
    private final Bytes value = new Bytes();
    private @Nullable RocksIterator kept;
    private int scansLeft;
    private long releases;

    IteratorScans(RocksDB db, ReadOptions options, DeleteMarkers markers) {
        this.db = db;
        this.options = options;
        this.markers = markers;
    }

    void scan(Bytes from, Engine.Visitor visitor) throws RocksDBException {
        if (kept == null) {
            kept = db.newIterator(options);
            scansLeft = MAX_SCANS_PER_ITERATOR;
        }
        // It is not kept meanwhile, since the visitor may write, and that releases the kept one.
        RocksIterator entries = kept;
        kept = null;
        long releasesBefore = releases;
        boolean reusable = false;
        try {
            reusable = visit(entries, from, visitor) && --scansLeft > 0 && releases == releasesBefore;
        } finally {
            if (reusable) {
                kept = entries;
            } else {
                entries.close();
            }
        }
    }

    /** Call before the next scan must see a write, and before the database closes. */
    void releaseIterator() {
        releases++;
        if (kept != null) {
            kept.close();
            kept = null;
        }
    }

    /** Returns false if it stepped over delete markers, which a new iterator may no longer meet. */
    private boolean visit(RocksIterator entries, Bytes from, Engine.Visitor visitor) throws RocksDBException {
        long visited = 0;
        long skippedBefore = markers.skippedByThisThread();
        for (entries.seek(ByteBuffer.wrap(from.array(), 0, from.length())); entries.isValid(); entries.next()) {
            copy(entries::key, key);
            copy(entries::value, value);
            visited++;
            if (!visitor.visit(key, value)) {
                break;
            }
        }
        entries.status();
        long skipped = markers.skippedByThisThread() - skippedBefore;
        if (skipped > 0) {
            markers.noteScan(from, entries.isValid() ? key : null, visited, skipped);
        }
        return skipped == 0;
    }

    private static void copy(Source source, Bytes target) {
        int room = target.array().length;
        int length = source.copyTo(target.array());
        byte[] array = target.resize(length);
        if (length > room) {
            source.copyTo(array);
        }
    }
}
