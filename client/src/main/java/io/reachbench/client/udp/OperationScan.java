package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.wire.Packet;
import io.reachbench.net.wire.ScanPage;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A scan that a workload asked for. It returns to its pool when it ends. */
final class OperationScan extends Scan {
    private final KeyCodec keys;
    private final RecordCodec records;
    private final Deque<OperationScan> pool;
    private final Bytes storedKey = new Bytes();
    private final Bytes key = new Bytes();
    private @Nullable Operation operation;

    OperationScan(
            Lanes lanes, Partitioning partitioning, KeyCodec keys, RecordCodec records, Deque<OperationScan> pool) {
        super(lanes, partitioning);
        this.keys = keys;
        this.records = records;
        this.pool = pool;
    }

    void begin(Operation newOperation) {
        operation = newOperation;
        if (keys.encodeStart(newOperation.table(), newOperation.key(), storedKey)) {
            start(storedKey, newOperation.scanLength(), 0);
        } else {
            ended(Status.BAD_REQUEST, "a key has more than " + Packet.MAX_KEY_BYTES + " bytes");
        }
    }

    @Override
    boolean visit(ScanPage page) {
        Operation scan = Objects.requireNonNull(operation);
        if (!keys.decode(scan.table(), page.copyKey(storedKey), key)) {
            return false;
        }
        Row row = scan.addResult();
        row.key().set(key);
        records.decode(page.shape(), page.array(), page.recordOffset(), page.recordLength(), scan.wantedFields(), row);
        return true;
    }

    @Override
    void ended(Status status, @Nullable String cause) {
        Operation scan = Objects.requireNonNull(operation);
        operation = null;
        pool.push(this);
        if (cause == null) {
            scan.complete(status);
        } else {
            scan.fail(status, cause);
        }
    }
}
