package io.reachbench.server.rack;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.store.StoredRecord;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores the records that the controller brings from slots and from other servers' copies. */
final class WriteBacks {
    /** Twice as many as the controller sends in pieces at once. One that is pushed out starts again. */
    private static final int MAX_PARTIAL = 16;

    private record Name(Blob key, long version) {}

    private final PartitionState partition;
    private final Map<Name, StoredRecord> partial = new LinkedHashMap<>();
    private final Bytes key = new Bytes();
    private final StoredRecord whole = new StoredRecord();
    private final Counter stored;

    WriteBacks(PartitionState partition, Counters counters) {
        this.partition = partition;
        stored = counters.declare(Metrics.WRITE_BACKS);
    }

    Message store(Message.WriteBack message) {
        SlotRecord record = message.record();
        whole.set(
                record.version(),
                record.shape(),
                record.value().array(),
                0,
                record.value().length());
        return store(message.cut(), record.key(), whole);
    }

    /** Returns null if the pieces make no record. */
    @Nullable
    Message store(Message.WriteBackPiece message) {
        Message.Piece piece = message.piece();
        Name name = new Name(piece.key(), piece.version());
        StoredRecord record = partial.remove(name);
        if (record == null) {
            record = new StoredRecord().start(piece.version(), piece.shape());
        }
        if (piece.offset() == record.contentLength()) {
            record.bytes().append(piece.bytes().array(), 0, piece.bytes().length());
        }
        if (record.contentLength() >= piece.totalBytes()) {
            return RecordShape.isValid(piece.shape(), record.array(), StoredRecord.CONTENT, record.contentLength())
                    ? store(message.cut(), piece.key(), record)
                    : null;
        }
        if (partial.size() == MAX_PARTIAL) {
            partial.remove(partial.keySet().iterator().next());
        }
        partial.put(name, record);
        return new Message.WantPiece(record.contentLength());
    }

    private Message store(long cut, Blob name, StoredRecord record) {
        partition.snapshots().reach(cut);
        if (!partition.store().isTooOld(record.version())) {
            partition.store().write(key.set(name.array()), record);
        }
        stored.increment();
        return new Message.Done();
    }
}
