package io.reachbench.client.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import io.reachbench.client.request.Scan;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.partition.Partitioning;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole point-in-time snapshot. A key's record is its slot's, where that was readable at the cut, and otherwise
 * the one in its server's snapshot.
 */
final class SnapshotScan extends Scan {
    private final ControlPeer controller;
    private final OperationCodec codec;
    private final SnapshotSink sink;
    private final Row row = new Row();

    SnapshotScan(
            SwitchLanes lanes,
            Partitioning partitioning,
            ControlPeer controller,
            OperationCodec codec,
            SnapshotSink sink) {
        super(lanes, partitioning);
        this.controller = controller;
        this.codec = codec;
        this.sink = sink;
    }

    void begin(long client) {
        controller.ask(new Message.Hold(client), Message.Held.class, held -> {
            sink.taken();
            readHeldSlots(held.cut());
        });
    }

    @Override
    protected boolean visit(Bytes storedKey, int shape, byte[] record, int offset, int length) {
        sink.record(codec.decode(storedKey, shape, record, offset, length, row), row);
        return true;
    }

    @Override
    protected void ended(Status status, @Nullable String cause) {
        if (cause != null) {
            sink.failed(cause);
        } else {
            sink.ended();
        }
    }

    private void readHeldSlots(long cut) {
        controller.ask(new Message.ReadHeldSlots(cut, fromSlots.size()), Message.class, reply -> {
            if (!(reply instanceof Message.HeldSlots page)) {
                sink.failed(reply instanceof Message.Refused refused ? refused.cause() : reply.toString());
            } else if (page.records().isEmpty()) {
                start(new Bytes(), Long.MAX_VALUE, cut);
            } else {
                page.records()
                        .forEach(record -> fromSlots.put(record.key(), new SlotValue(record.shape(), record.value())));
                readHeldSlots(cut);
            }
        });
    }
}
