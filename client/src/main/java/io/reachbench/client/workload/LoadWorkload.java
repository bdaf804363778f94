package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The load phase. It inserts each record in turn, and repeats a failed insert if the user allows it. */
record LoadWorkload(List<KeySpace> spaces, AtomicLong begun, int retryLimit, long retryPauseNanos) implements Workload {
    @Override
    public Function<Operation, Transaction> join(SplittableRandom random) {
        @Nullable
        Integrity[] integrities = spaces.stream()
                .map(space -> space.table.fields().newIntegrity(false))
                .toArray(Integrity[]::new);
        return ofLane -> new Transaction(ofLane) {
            private int retried;
            private int space;

            @Override
            public Action begin() {
                retried = 0;
                long record = begun.getAndIncrement();
                for (space = 0;
                        space < spaces.size() - 1
                                && record >= spaces.get(space).loaded.count();
                        space++) {
                    record -= spaces.get(space).loaded.count();
                }
                spaces.get(space).table.keys().write(spaces.get(space).loaded.first() + record, operation.key());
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
                CoreWorkload.Table table = spaces.get(space).table;
                operation.reset(Operation.Kind.INSERT, table.name());
                table.fields().fillForInsert(operation.row(), random, integrities[space]);
            }
        };
    }
}
