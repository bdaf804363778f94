package io.reachbench.client.udp;

import io.reachbench.api.Status;
import io.reachbench.client.codec.Command;
import io.reachbench.net.partition.KeyDigest;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.wire.Op;
import io.reachbench.net.wire.ScanPage;

/** One question to the servers and the code that takes its answer. */
abstract class Request extends Command {
    long digestHigh;

    // Kept by Lanes.
    long digestLow;
    long id;
    long deadline;
    int sends;
    int extraDatagrams;
    long replyVersion;

    /** Call once the command is filled. */
    final void submitTo(Carrier carrier) {
        digestHigh = KeyDigest.high(key().array(), key().length());
        carrier.submit(this);
    }

    long token(Partitioning partitioning) {
        return partitioning.token(key().array(), key().length(), digestHigh);
    }

    /** How many records the reply is expected to hold. */
    int expectedRecords() {
        return op() == Op.GET ? 1 : 0;
    }

    /** About how long its reply is, for records of that size. */
    final int expectedReplyBytes(int recordBytes) {
        return (int) Math.min((long) expectedRecords() * recordBytes, ScanPage.TARGET_BYTES + recordBytes);
    }

    /** Takes the reply's record or page. {@code hit} says that a cache gave it. */
    abstract void answered(boolean hit, int recordShape, byte[] reply, int offset, int length);

    abstract void failed(Status status, String cause);
}
