package io.reachbench.client.batch;

import io.reachbench.api.Bytes;
import io.reachbench.client.request.Request;
import io.reachbench.net.fragment.Reassembly;
import io.reachbench.protocol.batch.Answers;
import io.reachbench.protocol.batch.Frame;
import java.util.ArrayList;
import java.util.List;

/** One lane at one partition, and the message that is outstanding on it. */
final class OutstandingBatch {
    final PartitionConnection connection;
    final int lane;
    final List<Request> requests = new ArrayList<>();
    Bytes message = new Bytes();
    Reassembly reply = new Reassembly();
    /** {@link Frame#OPEN} or {@link Frame#BATCH}. */
    int kind;
    /** 0 while the lane is free. */
    long id;

    long session;
    long deadline;
    int sends;
    /** What the message and its reply are expected to take. */
    int datagrams;

    // Kept by GuidedExchanges.
    final ReadConfirmation confirmation = new ReadConfirmation();
    long followUpAt;
    boolean refused;

    OutstandingBatch(PartitionConnection connection, int lane) {
        this.connection = connection;
        this.lane = lane;
    }

    void clear() {
        id = 0;
        requests.clear();
        confirmation.clear();
        // Keeping them could pin two megabytes to every lane.
        message = message.array().length > 2 * Answers.FULL_BYTES ? new Bytes() : message.clear();
        reply = reply.message().array().length > 4 * Answers.FULL_BYTES ? new Reassembly() : reply;
    }
}
