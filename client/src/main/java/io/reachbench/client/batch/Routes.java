package io.reachbench.client.batch;

import java.time.Duration;
import java.util.List;

/** Where a {@link BatchClient} finds the partitions. */
public sealed interface Routes {
    int partitions();

    /** Every address that may answer. */
    List<Long> addresses();

    /** One server for each partition, in their order. */
    record Fixed(List<Long> addresses) implements Routes {
        @Override
        public int partitions() {
            return addresses.size();
        }
    }

    /**
     * Replicas that each hold every partition, and elect a leader for each.
     *
     * @param confirmsReads whether the client itself must make sure that a read came from the current leader
     * @param failover how long a request may go unanswered before the client asks who leads
     */
    record Replicated(List<Long> addresses, int partitions, boolean confirmsReads, Duration failover)
            implements Routes {}
}
