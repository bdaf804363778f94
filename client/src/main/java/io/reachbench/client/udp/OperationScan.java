package io.reachbench.client.udp;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.client.codec.Command;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.wire.ScanPage;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A scan that a workload asked for. It returns to its pool when it ends. */
final class OperationScan extends Scan {
    private final OperationCodec codec;
    private final Deque<OperationScan> pool;
    private final Command command = new Command();
    private @Nullable Operation operation;

    OperationScan(Carrier carrier, Partitioning partitioning, OperationCodec codec, Deque<OperationScan> pool) {
        super(carrier, partitioning);
        this.codec = codec;
        this.pool = pool;
    }

    void begin(Operation newOperation) {
        operation = newOperation;
        String fault = codec.encode(newOperation, command);
        if (fault == null) {
            start(command.key(), newOperation.scanLength(), 0);
        } else {
            ended(Status.BAD_REQUEST, fault);
        }
    }

    @Override
    boolean visit(ScanPage page) {
        return codec.addScanned(
                Objects.requireNonNull(operation),
                page.copyKey(command.key()),
                page.shape(),
                page.array(),
                page.recordOffset(),
                page.recordLength());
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
