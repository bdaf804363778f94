package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.net.SnapshotSink;
import io.reachbench.net.control.Blob;
import io.reachbench.net.control.Message;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.wire.ScanPage;
import io.reachbench.net.wire.Shape;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole point-in-time snapshot. A key's record is its slot's, where that was readable at the cut, and otherwise
 * the one in its server's snapshot.
 */
final class SnapshotScan extends Scan {
    private final Membership membership;
    private final OperationCodec codec;
    private final SnapshotSink sink;
    private final NavigableMap<Blob, SlotRecord> slots = new TreeMap<>();
    private final Bytes storedKey = new Bytes();
    private final Row row = new Row();

    SnapshotScan(
            Lanes lanes, Partitioning partitioning, Membership membership, OperationCodec codec, SnapshotSink sink) {
        super(lanes, partitioning);
        this.membership = membership;
        this.codec = codec;
        this.sink = sink;
    }

    void begin() {
        membership.controller().ask(new Message.Hold(membership.client()), Message.Held.class, held -> {
            sink.taken();
            readSlots(held.cut());
        });
    }

    @Override
    boolean visit(ScanPage page) {
        Blob key = Blob.of(page.copyKey(storedKey));
        boolean inSlot = slots.containsKey(key);
        while (!slots.isEmpty() && slots.firstKey().compareTo(key) <= 0) {
            emitFirstSlot();
        }
        if (!inSlot) {
            emit(key, page.shape(), page.array(), page.recordOffset(), page.recordLength());
        }
        return true;
    }

    @Override
    void ended(Status status, @Nullable String cause) {
        if (cause != null) {
            sink.failed(cause);
            return;
        }
        while (!slots.isEmpty()) {
            emitFirstSlot();
        }
        sink.ended();
    }

    private void readSlots(long cut) {
        membership.controller().ask(new Message.ReadHeldSlots(cut, slots.size()), Message.class, reply -> {
            if (!(reply instanceof Message.HeldSlots page)) {
                sink.failed(reply instanceof Message.Refused refused ? refused.cause() : reply.toString());
            } else if (page.records().isEmpty()) {
                start(new Bytes(), Long.MAX_VALUE, cut);
            } else {
                page.records().forEach(record -> slots.put(record.key(), record));
                readSlots(cut);
            }
        });
    }

    private void emitFirstSlot() {
        SlotRecord slot = slots.pollFirstEntry().getValue();
        if (!slot.deleted()) {
            emit(slot.key(), Shape.BARE, slot.value().array(), 0, slot.value().length());
        }
    }

    private void emit(Blob key, int shape, byte[] record, int offset, int length) {
        sink.record(codec.decode(storedKey.set(key.array()), shape, record, offset, length, row), row);
    }
}
