package io.reachbench.bindings.replicated;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The choices in which the replicated systems differ.
 *
 * @param groups the Raft groups, each with an equal share of the keys' hashes
 * @param confirmedByClient whether the client probes the other replicas with each read
 */
record ReplicationDesign(int replicas, int groups, Reads reads, boolean confirmedByClient) {
    /** What a leader does before it answers a read. */
    enum Reads {
        /** Commits it, like a write. */
        LOG,
        /** Asks the other replicas for their terms, once for all the reads that are waiting. */
        READINDEX,
        /** Nothing. */
        AT_ONCE
    }

    /** The replicas in the order in which they should lead a group. Six groups fall evenly on three, or on any two. */
    List<Integer> succession(int group) {
        int step = 1 + group / replicas % 2;
        return IntStream.range(0, replicas)
                .mapToObj(rank -> (group + rank * step) % replicas)
                .toList();
    }
}
