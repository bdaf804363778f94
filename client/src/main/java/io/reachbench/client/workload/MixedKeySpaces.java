package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Draws a key space for each operation, by weight. */
record MixedKeySpaces(List<KeySpace> spaces, List<Workload> workloads) implements Workload {
    @Override
    public boolean warmsUpApart() {
        return workloads.stream().allMatch(Workload::warmsUpApart);
    }

    @Override
    public Function<Operation, Transaction> join(SplittableRandom random) {
        AliasTable weights = new AliasTable(
                spaces.stream().mapToDouble(space -> space.weight).toArray());
        List<Function<Operation, Transaction>> joined = workloads.stream()
                .map(workload -> workload.join(random.split()))
                .toList();
        return ofLane -> new Transaction(ofLane) {
            private final List<Transaction> transactions =
                    joined.stream().map(each -> each.apply(operation)).toList();
            private int chosen;

            @Override
            public Action begin() {
                chosen = weights.pick(random.nextLong());
                return transactions.get(chosen).begin();
            }

            @Override
            public String keySpace() {
                return spaces.get(chosen).name;
            }

            @Override
            public Status verdict() {
                return transactions.get(chosen).verdict();
            }

            @Override
            public boolean checksData() {
                return transactions.get(chosen).checksData();
            }

            @Override
            public String cause() {
                return transactions.get(chosen).cause();
            }

            @Override
            public long advance(Status verdict) {
                return transactions.get(chosen).advance(verdict);
            }
        };
    }
}
