package io.reachbench.client.workload;

import io.reachbench.api.Operation;
import java.util.SplittableRandom;
import java.util.function.Function;

/** The operations of one run. It holds what the client threads share, such as the next record to insert. */
public interface Workload extends AutoCloseable {
    /**
     * Joins one client thread to the run.
     *
     * @param random the source of all that thread's choices
     * @return makes the transaction that fills one lane's operation; for that thread's use only
     */
    Function<Operation, Transaction> join(SplittableRandom random);

    /** Whether a thread joins again for the warm-up. If not, the measured period goes on from where the warm-up got to. */
    default boolean warmsUpApart() {
        return false;
    }

    /** Ends its work in the background, and throws if that cut the run short. */
    @Override
    default void close() {}

    /** A workload that is random draws, and so can be warmed up with other draws. */
    record Drawn(Workload draws) implements Workload {
        @Override
        public Function<Operation, Transaction> join(SplittableRandom random) {
            return draws.join(random);
        }

        @Override
        public boolean warmsUpApart() {
            return true;
        }
    }
}
