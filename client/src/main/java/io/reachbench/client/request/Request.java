package io.reachbench.client.request;

import io.reachbench.api.Status;
import io.reachbench.protocol.codec.StoreCommand;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.ScanPage;

/** One request to the servers, and the code that handles its reply. */
public abstract class Request extends StoreCommand {
    public long digestHigh;

    // Used by the rack client, while the request waits for a lane or is on one.
    public long digestLow;
    public long id;
    public long deadline;
    public int sends;
    public int rejections;
    public int extraDatagrams;
    public long replyVersion;

    /** Call once the command is filled. */
    final void submitTo(RequestSender sender) {
        digestHigh = KeyDigest.high(key().array(), key().length());
        sender.submit(this);
    }

    public long token(Partitioning partitioning) {
        return partitioning.token(key().array(), key().length(), digestHigh);
    }

    /** How many records the reply is expected to hold. */
    public int expectedRecords() {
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
