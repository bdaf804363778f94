package io.reachbench.server.engine.rocksdb;

import static io.reachbench.server.engine.rocksdb.Database.failure;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.ServerSettings.Wal;
import java.nio.ByteBuffer;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** One handle's writes that RocksDB does not have yet. They wait in {@link PendingPuts}, and overflow into a write batch. */
final class WriteBuffer implements AutoCloseable {
    /** A batch keeps the memory of its largest content, so one that grew beyond this is replaced. */
    private static final int LARGEST_KEPT_BATCH_BYTES = 4 << 20;

    /** Only a write this slow is worth asking whether it had to switch logs. */
    private static final long SLOW_WRITE_NANOS = 500_000;

    private final Database database;
    private final WriteOptions options;
    private final PendingPuts pending = new PendingPuts();
    private final ToBatch toBatch = new ToBatch();
    private final DirectBytes directKey = new DirectBytes();
    private final DirectBytes directValue = new DirectBytes();
    private final Counter batches;
    private final Counter nanos;
    private final Counter walNanos;
    private WriteBatch batch = new WriteBatch();
    private long batchBytes;

    WriteBuffer(Database database, Counters counters) {
        this.database = database;
        options = new WriteOptions().setDisableWAL(database.log.mode() == Wal.OFF);
        batches = counters.declare(Metrics.ENGINE_BATCHES);
        nanos = counters.declare(Metrics.ENGINE_NANOS);
        walNanos = counters.declare(Metrics.ENGINE_WAL_NANOS);
    }

    void put(Bytes key, Bytes value) {
        if (!pending.add(key, value)) {
            pending.drainTo(toBatch);
            toBatch.put(
                    directKey.copyOf(key.array(), 0, key.length()),
                    directValue.copyOf(value.array(), 0, value.length()));
        }
    }

    void remove(Bytes key) {
        if (!pending.addRemoval(key)) {
            pending.drainTo(toBatch);
            toBatch.remove(key.array(), 0, key.length());
        }
    }

    /** Whether the batch has writes, which {@link #get} cannot see. */
    boolean hasOverflowed() {
        return batchBytes > 0;
    }

    PendingPuts.Found get(Bytes key, Bytes value) {
        return pending.get(key, value);
    }

    boolean isEmpty() {
        return batchBytes == 0 && pending.isEmpty();
    }

    /** Gives it all to RocksDB. A batch that fails stays here, so no later commit can succeed without it. */
    void write() {
        pending.drainTo(toBatch);
        long start = System.nanoTime();
        try {
            database.db.write(options, batch);
            long took = System.nanoTime() - start;
            nanos.add(took);
            if (took >= SLOW_WRITE_NANOS && database.log.mode() != Wal.OFF && startedAMemtable()) {
                walNanos.add(took);
            }
        } catch (RocksDBException e) {
            throw failure("write", database.directory, e);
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
        return database.db.getLongProperty("rocksdb.num-entries-active-mem-table") <= batch.count();
    }

    @Override
    public void close() {
        batch.close();
        options.close();
    }

    private final class ToBatch implements PendingPuts.Sink {
        @Override
        public void put(byte[] bytes, int keyFrom, int valueFrom, int end) {
            put(directKey.copyOf(bytes, keyFrom, valueFrom), directValue.copyOf(bytes, valueFrom, end));
        }

        void put(ByteBuffer key, ByteBuffer value) {
            batchBytes += 1L + key.remaining() + value.remaining();
            try {
                batch.put(key, value);
            } catch (RocksDBException e) {
                throw failure("write", database.directory, e);
            }
        }

        @Override
        public void remove(byte[] bytes, int keyFrom, int end) {
            batchBytes += 1L + end - keyFrom;
            try {
                batch.delete(directKey.copyOf(bytes, keyFrom, end));
            } catch (RocksDBException e) {
                throw failure("write", database.directory, e);
            }
        }
    }
}
