package io.reachbench.protocol.codec;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;

/** An operation as a store sees it. Refilled in place. */
public class StoreCommand {
    private final Bytes key = new Bytes();
    private final Bytes content = new Bytes();
    private int op;
    private int shape;

    public final Bytes key() {
        return key;
    }

    /** A put's record, an update's fields or a scan's parameters. */
    public final Bytes content() {
        return content;
    }

    /** One of {@link Op}'s. A delete is a put of an absent record. */
    public final int op() {
        return op;
    }

    /** The {@link RecordShape} of a put's record. */
    public final int shape() {
        return shape;
    }

    public final boolean writes() {
        return op == Op.PUT || op == Op.UPDATE;
    }

    public final void setOp(int newOp, int newShape) {
        op = newOp;
        shape = newShape;
    }
}
