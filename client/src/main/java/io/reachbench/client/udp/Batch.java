package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.net.batch.Answers;
import io.reachbench.net.batch.Assembly;
import java.util.ArrayList;
import java.util.List;

/** One lane at one partition, and the message that is outstanding on it. */
final class Batch {
    final Link link;
    final int lane;
    final List<Request> requests = new ArrayList<>();
    Bytes message = new Bytes();
    Assembly reply = new Assembly();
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
    final Confirmation confirmation = new Confirmation();
    long nudgeAt;
    boolean refused;

    Batch(Link link, int lane) {
        this.link = link;
        this.lane = lane;
    }

    void clear() {
        id = 0;
        requests.clear();
        confirmation.clear();
        // Keeping them could pin two megabytes to every lane.
        message = message.array().length > 2 * Answers.FULL_BYTES ? new Bytes() : message.clear();
        reply = reply.message().array().length > 4 * Answers.FULL_BYTES ? new Assembly() : reply;
    }
}
