package io.reachbench.client.udp;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.net.wire.Op;
import io.reachbench.net.wire.Packet;
import io.reachbench.net.wire.Shape;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** An operation on one key. It returns to its pool when it ends. */
final class KeyRequest extends Request {
    private final KeyCodec keys;
    private final RecordCodec records;
    private final Deque<KeyRequest> pool;
    private @Nullable Operation operation;

    KeyRequest(KeyCodec keys, RecordCodec records, Deque<KeyRequest> pool) {
        this.keys = keys;
        this.records = records;
        this.pool = pool;
    }

    /** Encodes the operation and submits it, or fails it if the rack cannot take it. */
    void start(Operation newOperation, Lanes lanes) {
        operation = newOperation;
        if (!keys.encode(newOperation.table(), newOperation.key(), key)) {
            failed(
                    Status.BAD_REQUEST,
                    "a key has 1 to " + Packet.MAX_KEY_BYTES + " bytes and starts with a byte above 1");
        } else if (!encode(newOperation)) {
            failed(Status.BAD_REQUEST, "a field's name has more than 255 bytes");
        } else if (content.length() > Packet.MAX_RECORD_BYTES) {
            failed(
                    Status.BAD_REQUEST,
                    "a record has " + content.length() + " bytes, and the limit is " + Packet.MAX_RECORD_BYTES);
        } else {
            lanes.submit(this);
        }
    }

    @Override
    void answered(Packet reply, byte[] record, int offset, int length) {
        Operation ended = end();
        if (reply.has(Packet.HIT)) {
            ended.markCacheHit();
        }
        if (op != Op.GET) {
            ended.complete(Status.OK);
        } else if (reply.shape() == Shape.ABSENT) {
            ended.complete(Status.NOT_FOUND);
        } else {
            records.decode(reply.shape(), record, offset, length, ended.wantedFields(), ended.addResult());
            ended.result(0).key().set(ended.key());
            ended.complete(Status.OK);
        }
    }

    @Override
    void failed(Status status, String cause) {
        end().fail(status, cause);
    }

    private boolean encode(Operation source) {
        Operation.Kind kind = source.kind();
        if (kind == Operation.Kind.READ || kind == Operation.Kind.DELETE) {
            prepare(kind == Operation.Kind.READ ? Op.GET : Op.PUT, Shape.ABSENT);
            return true;
        }
        boolean put = kind == Operation.Kind.INSERT || records.isWholeRecord(source.row());
        if (put && records.isBare(source.row())) {
            content.set(source.row().value(0));
            prepare(Op.PUT, Shape.BARE);
            return true;
        }
        // An update's shape is left for the record that the switch may attach.
        prepare(put ? Op.PUT : Op.UPDATE, put ? Shape.FIELDS : Shape.ABSENT);
        return records.encodeFields(source.row(), content);
    }

    private Operation end() {
        Operation ended = operation;
        if (ended == null) {
            throw new IllegalStateException("a request ended twice");
        }
        operation = null;
        pool.push(this);
        return ended;
    }
}
