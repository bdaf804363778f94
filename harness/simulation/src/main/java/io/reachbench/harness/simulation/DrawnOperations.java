package io.reachbench.harness.simulation;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.client.workload.RecordedOperations;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.Workload;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A workload's operations, drawn without a driver or a clock. */
public final class DrawnOperations implements AutoCloseable {
    private final Workload workload;
    private final Function<Operation, Transaction> transactions;
    private long left;

    /** It draws at most {@code limit}, and closes the workload. */
    public DrawnOperations(Workload workload, long seed, long limit) {
        this.workload = workload;
        transactions = workload.join(new SplittableRandom(seed));
        left = limit;
    }

    public Transaction transactionFor(Operation operation) {
        return transactions.apply(operation);
    }

    /** Begins the next operation for which {@code wanted} holds, or returns false at the end. The others count as answered. */
    public boolean next(Transaction transaction, BooleanSupplier wanted) {
        RecordedOperations recorded = transaction.recorded();
        while (left > 0 && (recorded == null || recorded.awaitNextDueNanos() != RecordedOperations.ENDED)) {
            left--;
            transaction.begin();
            if (wanted.getAsBoolean()) {
                return true;
            }
            while (transaction.advance(Status.OK) != Transaction.DONE) {
                // Its further requests are passed over too.
            }
        }
        return false;
    }

    @Override
    public void close() {
        workload.close();
    }
}
