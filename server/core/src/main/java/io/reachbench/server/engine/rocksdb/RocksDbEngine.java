package io.reachbench.server.engine.rocksdb;

import static io.reachbench.server.engine.rocksdb.Database.failure;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.wal.LogOptions;
import io.reachbench.server.wal.Syncers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** A handle on a RocksDB. Puts gather in a write batch, so that a whole burst costs one log write and at most one sync. */
final class RocksDbEngine implements Engine {
    /** A batch keeps the memory of its largest content, so one that grew beyond this is replaced. */
    private static final int LARGEST_KEPT_BATCH_BYTES = 4 << 20;

    /** Only a write this slow is worth asking whether it had to switch logs. */
    private static final long SLOW_WRITE_NANOS = 500_000;

    private final Database database;
    private final RocksDB db;
    private final DeleteMarkers markers;
    private final Path directory;
    private final Wal wal;
    private final @Nullable Syncers syncers;
    private final boolean logIsBuffered;
    private final WriteOptions writeOptions;
    private final ReadOptions readOptions = inKeyOrder();
    private final PendingPuts pending = new PendingPuts();
    private final IteratorScans present;
    private final List<RocksSnapshot> snapshots = new ArrayList<>();

    private final Counters counters = new Counters();
    private final Counter puts = counters.declare(Metrics.ENGINE_PUTS);
    private final Counter removals = counters.declare(Metrics.ENGINE_REMOVALS);
    private final Counter gets = counters.declare(Metrics.ENGINE_GETS);
    private final Counter scans = counters.declare(Metrics.ENGINE_SCANS);
    private final Counter batches = counters.declare(Metrics.ENGINE_BATCHES);
    private final Counter syncs = counters.declare(Metrics.ENGINE_SYNCS);
    private final Counter nanos = counters.declare(Metrics.ENGINE_NANOS);
    private final Counter walNanos = counters.declare(Metrics.ENGINE_WAL_NANOS);

    /** The handle that this one was shared from, or null if this one owns the database. */
    private final @Nullable RocksDbEngine owner;

    private final List<RocksDbEngine> shares = new CopyOnWriteArrayList<>();

    // A write batch takes either direct buffers or whole arrays, and exact arrays would be garbage.
    private ByteBuffer directKey = ByteBuffer.allocateDirect(512);
    private ByteBuffer directValue = ByteBuffer.allocateDirect(4096);

    private WriteBatch batch = new WriteBatch();
    private final PendingPuts.Sink toBatch = new ToBatch();

    /** Above 0 only while the batch has puts, which {@link #pending} then cannot show. */
    private long batchBytes;

    private boolean uncommitted;
    private long ticket;
    private volatile boolean shared;
    private volatile boolean closed;

    private RocksDbEngine(Database database, DeleteMarkers markers, @Nullable RocksDbEngine owner) {
        this.markers = markers;
        this.database = database;
        this.owner = owner;
        shared = owner != null;
        db = database.db;
        present = new IteratorScans(db, readOptions, markers);
        wal = database.log.mode();
        syncers = database.syncers;
        directory = database.directory;
        logIsBuffered = database.logIsBuffered;
        writeOptions = new WriteOptions().setDisableWAL(wal == Wal.OFF);
        database.counters.include(counters::read);
    }

    static RocksDbEngine open(Options options, LogOptions log, Path directory) {
        Database database = Database.open(options, log, directory);
        Counters counters = new Counters();
        DeleteMarkers markers = new DeleteMarkers(database.db, !options.disableAutoCompactions(), counters);
        database.counters.include(counters::read);
        return new RocksDbEngine(database, markers, null);
    }

    @Override
    public Optional<Engine> share() {
        checkOpen();
        RocksDbEngine first = owner == null ? this : owner;
        if (!shared) {
            shared = true;
            present.releaseIterator();
        }
        RocksDbEngine handle = new RocksDbEngine(database, markers, first);
        first.shares.add(handle);
        return Optional.of(handle);
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        checkOpen();
        gets.increment();
        if (batchBytes > 0) {
            writeBatch();
        }
        PendingPuts.Found found = pending.get(key, value);
        if (found != PendingPuts.Found.NOTHING) {
            return found == PendingPuts.Found.PUT;
        }
        long start = System.nanoTime();
        try {
            directKey = filled(directKey, key);
            int length = db.get(readOptions, directKey, directValue.clear());
            if (length == RocksDB.NOT_FOUND) {
                return false;
            }
            if (length > directValue.capacity()) {
                directValue = withRoom(directValue, length);
                db.get(readOptions, directKey.rewind(), directValue);
            }
            directValue.get(0, value.resize(length), 0, length);
            return true;
        } catch (RocksDBException e) {
            throw failure("read", directory, e);
        } finally {
            nanos.add(System.nanoTime() - start);
        }
    }

    @Override
    public void put(Bytes key, Bytes value) {
        checkOpen();
        if (!pending.add(key, value)) {
            pending.drainTo(toBatch);
            directKey = filled(directKey, key);
            directValue = filled(directValue, value);
            addToBatch();
        }
        uncommitted = true;
        puts.increment();
    }

    @Override
    public boolean remove(Bytes key) {
        checkOpen();
        if (!pending.addRemoval(key)) {
            pending.drainTo(toBatch);
            toBatch.remove(key.array(), 0, key.length());
        }
        uncommitted = true;
        removals.increment();
        return true;
    }

    private final class ToBatch implements PendingPuts.Sink {
        @Override
        public void put(byte[] bytes, int keyFrom, int valueFrom, int end) {
            directKey = filled(directKey, bytes, keyFrom, valueFrom);
            directValue = filled(directValue, bytes, valueFrom, end);
            addToBatch();
        }

        @Override
        public void remove(byte[] bytes, int keyFrom, int end) {
            directKey = filled(directKey, bytes, keyFrom, end);
            batchBytes += 1L + directKey.remaining();
            try {
                batch.delete(directKey);
            } catch (RocksDBException e) {
                throw failure("write", directory, e);
            }
        }
    }

    private void addToBatch() {
        batchBytes += 1L + directKey.remaining() + directValue.remaining();
        try {
            batch.put(directKey, directValue);
        } catch (RocksDBException e) {
            throw failure("write", directory, e);
        }
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        writeBatch();
        // Another handle's writes would not release a kept iterator.
        scan(present, !shared, from, visitor);
    }

    private void scan(IteratorScans view, boolean keepIterator, Bytes from, Visitor visitor) {
        long start = System.nanoTime();
        scans.increment();
        try {
            view.scan(from, visitor);
        } catch (RocksDBException e) {
            throw failure("scan", directory, e);
        } finally {
            if (!keepIterator) {
                view.releaseIterator();
            }
            nanos.add(System.nanoTime() - start);
        }
    }

    @Override
    public Snapshot snapshot() {
        writeBatch();
        RocksSnapshot snapshot = new RocksSnapshot();
        snapshots.add(snapshot);
        return snapshot;
    }

    @Override
    public long startCommit(Runnable onEnd) {
        present.releaseIterator();
        if (syncers == null) {
            commit();
        } else {
            syncers.commits().whenEnded(requestSync(syncers), onEnd);
        }
        return ticket;
    }

    @Override
    public boolean isCommitted(long asked) {
        return syncers == null || syncers.commits().isCommitted(asked);
    }

    private long requestSync(Syncers from) {
        if (uncommitted) {
            writeBatch();
            ticket = from.request();
            uncommitted = false;
        }
        return ticket;
    }

    @Override
    public void commit() {
        present.releaseIterator();
        if (syncers != null) {
            awaitSync(syncers, requestSync(syncers));
        } else if (uncommitted && wal == Wal.SYNC && database.log.alone()) {
            synchronized (database.turn) {
                sync();
            }
        } else if (uncommitted && wal == Wal.SYNC) {
            sync();
        } else if (uncommitted) {
            writeBatch();
            if (logIsBuffered) {
                flushLog();
            }
            uncommitted = false;
        }
    }

    @Override
    public void sync() {
        writeBatch();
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
            walNanos.add(wal == Wal.OFF ? 0 : took);
        }
        uncommitted = false;
    }

    private void awaitSync(Syncers from, long awaited) {
        if (!from.commits().isCommitted(awaited)) {
            long start = System.nanoTime();
            from.commits().await(awaited);
            spentInLogSince(start);
        }
    }

    private void flushLog() {
        long start = System.nanoTime();
        try {
            db.flushWal(false);
        } catch (RocksDBException e) {
            throw failure("write", directory, e);
        }
        spentInLogSince(start);
    }

    private void spentInLogSince(long start) {
        long took = System.nanoTime() - start;
        nanos.add(took);
        walNanos.add(took);
    }

    /** A batch that fails stays pending, so no later commit can succeed without it. */
    private void writeBatch() {
        checkOpen();
        pending.drainTo(toBatch);
        if (batchBytes == 0) {
            return;
        }
        present.releaseIterator();
        long start = System.nanoTime();
        try {
            db.write(writeOptions, batch);
            long took = System.nanoTime() - start;
            nanos.add(took);
            if (took >= SLOW_WRITE_NANOS && wal != Wal.OFF && startedAMemtable()) {
                walNanos.add(took);
            }
        } catch (RocksDBException e) {
            throw failure("write", directory, e);
        }
        if (batchBytes > LARGEST_KEPT_BATCH_BYTES) {
            batch.close();
            batch = new WriteBatch();
        } else {
            batch.clear();
        }
        batchBytes = 0;
        database.noteWrite();
        batches.increment();
    }

    /** A new memtable comes with a new log. */
    private boolean startedAMemtable() throws RocksDBException {
        return db.getLongProperty("rocksdb.num-entries-active-mem-table") <= batch.count();
    }

    @Override
    public Map<String, Long> counters() {
        return owner == null ? database.totals() : Map.of();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        try (writeOptions;
                readOptions) {
            present.releaseIterator();
            shares.forEach(RocksDbEngine::close);
            List.copyOf(snapshots).forEach(RocksSnapshot::close);
            if (wal == Wal.OFF && owner == null) {
                sync();
            } else {
                commit();
            }
        } finally {
            batch.close();
            closed = true;
            if (owner == null) {
                markers.close();
                database.close();
            } else {
                owner.shares.remove(this);
            }
        }
    }

    /** A call on a closed handle would crash the JVM. */
    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the engine in " + directory + " is closed");
        }
    }

    /** Without this, a user's {@code prefix_extractor} would let scans skip keys. */
    private static ReadOptions inKeyOrder() {
        return new ReadOptions().setTotalOrderSeek(true);
    }

    private static ByteBuffer filled(ByteBuffer buffer, Bytes content) {
        return filled(buffer, content.array(), 0, content.length());
    }

    private static ByteBuffer filled(ByteBuffer buffer, byte[] bytes, int from, int to) {
        return withRoom(buffer, to - from).put(bytes, from, to - from).flip();
    }

    private static ByteBuffer withRoom(ByteBuffer buffer, int length) {
        return length <= buffer.capacity() ? buffer.clear() : ByteBuffer.allocateDirect(length + length / 4);
    }

    private final class RocksSnapshot implements Snapshot {
        private final org.rocksdb.Snapshot moment = db.getSnapshot();
        private final ReadOptions options = inKeyOrder().setSnapshot(moment);
        private final IteratorScans frozen = new IteratorScans(db, options, markers);

        @Override
        public void scan(Bytes from, Visitor visitor) {
            if (!options.isOwningHandle()) {
                throw new IllegalStateException("the snapshot is closed");
            }
            RocksDbEngine.this.scan(frozen, false, from, visitor);
        }

        @Override
        public void close() {
            if (snapshots.remove(this)) {
                options.close();
                db.releaseSnapshot(moment);
            }
        }
    }
}
