package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Inserts the next record of the load phase, and tries again if that fails and the user allows it. */
final class LoadTransaction extends Transaction {
    record Retries(int limit, long pauseNanos) {}

    private final CoreWorkload.Table table;
    private final AtomicLong nextRecord;
    private final Retries retries;
    private final SplittableRandom random;
    private final @Nullable Integrity integrity;
    private int retried;

    LoadTransaction(
            Operation operation,
            CoreWorkload.Table table,
            AtomicLong nextRecord,
            Retries retries,
            SplittableRandom random,
            @Nullable Integrity integrity) {
        super(operation);
        this.table = table;
        this.nextRecord = nextRecord;
        this.retries = retries;
        this.random = random;
        this.integrity = integrity;
    }

    @Override
    public Action begin() {
        retried = 0;
        table.keys().write(nextRecord.getAndIncrement(), operation.key());
        fill();
        return Action.INSERT;
    }

    @Override
    public long advance(Status verdict) {
        if (verdict.answered() || retried == retries.limit()) {
            return DONE;
        }
        retried++;
        fill();
        return retries.pauseNanos();
    }

    private void fill() {
        operation.reset(Operation.Kind.INSERT, table.name());
        table.fields().fillForInsert(operation.row(), random, integrity);
    }
}
