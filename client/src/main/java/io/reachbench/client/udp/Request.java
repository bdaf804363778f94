package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.api.Status;
import io.reachbench.net.partition.KeyDigest;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.wire.Op;
import io.reachbench.net.wire.Packet;
import io.reachbench.net.wire.Shape;

/** One question to the rack and the code that takes its answer. {@link Lanes} ends it exactly once. */
abstract class Request {
    final Bytes key = new Bytes();
    /** A put's record, an update's fields or a scan's parameters. */
    final Bytes content = new Bytes();

    int op;
    int shape;
    long digestHigh;
    long digestLow;

    // Kept by Lanes.
    long id;
    long deadline;
    int sends;
    int extraDatagrams;

    /** Call once the key is set. */
    final void prepare(int newOp, int newShape) {
        op = newOp;
        shape = newShape;
        digestHigh = KeyDigest.high(key.array(), key.length());
        digestLow = KeyDigest.low(key.array(), key.length());
        if (op == Op.GET || (op == Op.PUT && shape == Shape.ABSENT)) {
            content.clear();
        }
    }

    final boolean writes() {
        return op == Op.PUT || op == Op.UPDATE;
    }

    long token(Partitioning partitioning) {
        return partitioning.token(key.array(), key.length(), digestHigh);
    }

    /** How many records the reply is expected to hold. */
    int expectedRecords() {
        return op == Op.GET ? 1 : 0;
    }

    /** Takes the reply and its record or page. */
    abstract void answered(Packet reply, byte[] content, int offset, int length);

    abstract void failed(Status status, String cause);
}
