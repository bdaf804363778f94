package io.reachbench.client.request;

import io.reachbench.api.Status;
import io.reachbench.client.codec.StoreCommand;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.ScanPage;

/** One question to the servers and the code that takes its answer. */
public abstract class Request extends StoreCommand {
    public long digestHigh;

    // Kept by Lanes.
    public long digestLow;
    public long id;
    public long deadline;
    public int sends;
    int extraDatagrams;
    public long replyVersion;

    /** Call once the command is filled. */
    final void submitTo(RequestSender carrier) {
        digestHigh = KeyDigest.high(key().array(), key().length());
        carrier.submit(this);
    }

    public long token(Partitioning partitioning) {
        return partitioning.token(key().array(), key().length(), digestHigh);
    }

    /** How many records the reply is expected to hold. */
    int expectedRecords() {
        return op() == Op.GET ? 1 : 0;
    }

    /** About how long its reply is, for records of that size. */
    public final int expectedReplyBytes(int recordBytes) {
        return (int) Math.min((long) expectedRecords() * recordBytes, ScanPage.TARGET_BYTES + recordBytes);
    }

    /** Takes the reply's record or page. {@code hit} says that a cache gave it. */
    public abstract void answered(boolean hit, int recordShape, byte[] reply, int offset, int length);

    public abstract void failed(Status status, String cause);
}
