package io.reachbench.server.engine.rocksdb;

import static io.reachbench.server.engine.rocksdb.Database.failure;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.engine.base.EngineSnapshot;
import io.reachbench.server.wal.LogOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** A handle on a RocksDB. A burst's puts gather in a {@link WriteBuffer}, and share one log write and one sync. */
final class RocksDbEngine implements Engine {
    private final Database database;
    private final DeleteMarkers markers;
    private final WriteBuffer writes;
    private final Committer committer;
    private final ReadOptions readOptions = inKeyOrder();
    private final IteratorScans currentView;
    private final IdentityHashMap<org.rocksdb.Snapshot, Snapshot> snapshots = new IdentityHashMap<>();
    private final DirectBytes directKey = new DirectBytes();
    private final DirectBytes directValue = new DirectBytes();

    private final Counters counters = new Counters();
    private final Counter puts = counters.declare(Metrics.ENGINE_PUTS);
    private final Counter removals = counters.declare(Metrics.ENGINE_REMOVALS);
    private final Counter gets = counters.declare(Metrics.ENGINE_GETS);
    private final Counter scans = counters.declare(Metrics.ENGINE_SCANS);
    private final Counter nanos = counters.declare(Metrics.ENGINE_NANOS);

    /** The handle that this one was shared from, or null if this one owns the database. */
    private final @Nullable RocksDbEngine owner;

    private final List<RocksDbEngine> shares = new CopyOnWriteArrayList<>();
    private volatile boolean shared;
    private volatile boolean closed;

    private RocksDbEngine(Database database, DeleteMarkers markers, @Nullable RocksDbEngine owner) {
        this.markers = markers;
        this.database = database;
        this.owner = owner;
        shared = owner != null;
        currentView = new IteratorScans(database.db, readOptions, markers);
        writes = new WriteBuffer(database, counters);
        committer = new Committer(database, this::writeBatch, counters);
        database.counters.include(counters::read);
    }

    static RocksDbEngine open(Options options, LogOptions log, Path directory) {
        Database database = Database.open(options, log, directory);
        return new RocksDbEngine(
                database, new DeleteMarkers(database.db, !options.disableAutoCompactions(), database.counters), null);
    }

    @Override
    public Optional<Engine> share() {
        checkOpen();
        RocksDbEngine first = owner == null ? this : owner;
        if (!shared) {
            shared = true;
            currentView.releaseIterator();
        }
        RocksDbEngine handle = new RocksDbEngine(database, markers, first);
        first.shares.add(handle);
        return Optional.of(handle);
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        checkOpen();
        gets.increment();
        if (writes.hasOverflowed()) {
            writeBatch();
        }
        PendingPuts.Found found = writes.get(key, value);
        if (found != PendingPuts.Found.NOTHING) {
            return found == PendingPuts.Found.PUT;
        }
        long start = System.nanoTime();
        try {
            ByteBuffer wanted = directKey.copyOf(key.array(), 0, key.length());
            ByteBuffer stored = directValue.withRoom(0);
            int length = database.db.get(readOptions, wanted, stored);
            if (length == RocksDB.NOT_FOUND) {
                return false;
            }
            if (length > stored.capacity()) {
                stored = directValue.withRoom(length);
                database.db.get(readOptions, wanted.rewind(), stored);
            }
            stored.get(0, value.resize(length), 0, length);
            return true;
        } catch (RocksDBException e) {
            throw failure("read", database.directory, e);
        } finally {
            nanos.add(System.nanoTime() - start);
        }
    }

    @Override
    public void put(Bytes key, Bytes value) {
        checkOpen();
        writes.put(key, value);
        committer.noteWrite();
        puts.increment();
    }

    @Override
    public boolean remove(Bytes key) {
        checkOpen();
        writes.remove(key);
        committer.noteWrite();
        removals.increment();
        return true;
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        writeBatch();
        // Another handle's writes would not release a kept iterator.
        scan(currentView, !shared, from, visitor);
    }

    private void scan(IteratorScans view, boolean keepIterator, Bytes from, Visitor visitor) {
        long start = System.nanoTime();
        scans.increment();
        try {
            view.scan(from, visitor);
        } catch (RocksDBException e) {
            throw failure("scan", database.directory, e);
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
        org.rocksdb.Snapshot pinned = database.db.getSnapshot();
        ReadOptions options = inKeyOrder().setSnapshot(pinned);
        IteratorScans frozen = new IteratorScans(database.db, options, markers);
        Snapshot snapshot = new EngineSnapshot((from, visitor) -> scan(frozen, false, from, visitor), () -> {
            snapshots.remove(pinned);
            options.close();
            database.db.releaseSnapshot(pinned);
        });
        snapshots.put(pinned, snapshot);
        return snapshot;
    }

    @Override
    public long startCommit(Runnable onEnd) {
        currentView.releaseIterator();
        return committer.startCommit(onEnd);
    }

    @Override
    public boolean isCommitted(long ticket) {
        return database.syncers == null || database.syncers.commits().isCommitted(ticket);
    }

    @Override
    public void commit() {
        currentView.releaseIterator();
        committer.commit();
    }

    @Override
    public void sync() {
        committer.sync();
    }

    private void writeBatch() {
        checkOpen();
        if (!writes.isEmpty()) {
            currentView.releaseIterator();
            writes.write();
        }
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
        try (writes;
                readOptions) {
            currentView.releaseIterator();
            shares.forEach(RocksDbEngine::close);
            List.copyOf(snapshots.values()).forEach(Snapshot::close);
            if (database.log.mode() == Wal.OFF && owner == null) {
                sync();
            } else {
                commit();
            }
        } finally {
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
            throw new IllegalStateException("the engine in " + database.directory + " is closed");
        }
    }

    /** Without this, a user's {@code prefix_extractor} would let scans skip keys. */
    private static ReadOptions inKeyOrder() {
        return new ReadOptions().setTotalOrderSeek(true);
    }
}
