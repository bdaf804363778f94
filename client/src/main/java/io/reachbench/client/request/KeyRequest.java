package io.reachbench.client.request;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.rack.Op;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operation on one key. It returns to its pool when it ends. */
public final class KeyRequest extends Request {
    private final OperationCodec codec;
    private final Deque<KeyRequest> pool;
    private @Nullable Operation operation;

    public KeyRequest(OperationCodec codec, Deque<KeyRequest> pool) {
        this.codec = codec;
        this.pool = pool;
    }

    /** Encodes the operation and submits it, or fails it if no server could take it. */
    void start(Operation newOperation, RequestSender sender) {
        operation = newOperation;
        String fault = codec.encode(newOperation, this);
        if (fault == null) {
            submitTo(sender);
        } else {
            failed(Status.BAD_REQUEST, fault);
        }
    }

    @Override
    public void answered(boolean hit, int recordShape, byte[] reply, int offset, int length) {
        Operation ended = end();
        if (hit) {
            ended.markCacheHit();
        }
        if (op() == Op.GET) {
            codec.completeRead(ended, recordShape, reply, offset, length);
        } else {
            ended.complete(Status.OK);
        }
    }

    @Override
    public void failed(Status status, String cause) {
        end().fail(status, cause);
    }

    private Operation end() {
        Operation ended = Objects.requireNonNull(operation, "a request ended twice");
        operation = null;
        pool.push(this);
        return ended;
    }
}
