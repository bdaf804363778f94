package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import java.util.SplittableRandom;
import java.util.function.Function;

/** The operations of one run. It holds what the client threads share, such as the next record to insert. */
public interface Workload {
    /**
     * Joins one client thread to the run.
     *
     * @param random the source of all that thread's choices
     * @return makes the transaction that fills one lane's operation; for that thread's use only
     */
    Function<Operation, Transaction> join(SplittableRandom random);
}
