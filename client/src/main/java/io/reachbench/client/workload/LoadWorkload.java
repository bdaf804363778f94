package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The load phase. It inserts each record in turn, and repeats a failed insert if the user allows it. */
record LoadWorkload(CoreWorkload.Table table, AtomicLong nextRecord, int retryLimit, long retryPauseNanos)
        implements Workload {
    @Override
    public Function<Operation, Transaction> join(SplittableRandom random) {
        Integrity integrity = table.fields().newIntegrity(false);
        return ofLane -> new Transaction(ofLane) {
            private int retried;

            @Override
            public Action begin() {
                retried = 0;
                table.keys().write(nextRecord.getAndIncrement(), operation.key());
                fill();
                return Action.INSERT;
            }

            @Override
            public long advance(Status verdict) {
                if (verdict.answered() || retried == retryLimit) {
                    return DONE;
                }
                retried++;
                fill();
                return retryPauseNanos;
            }

            private void fill() {
                operation.reset(Operation.Kind.INSERT, table.name());
                table.fields().fillForInsert(operation.row(), random, integrity);
            }
        };
    }
}
