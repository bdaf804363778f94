package io.reachbench.server;

import io.reachbench.api.Bytes;
import io.reachbench.net.wire.BigEndian;
import io.reachbench.net.wire.Shape;

/** A record as the engine stores it: version (8 bytes), {@link Shape} (1), content. A tombstone is an absent record. */
final class StoredRecord {
    static final int CONTENT = 9;

    private static final int SHAPE = 8;

    private final Bytes bytes = new Bytes();

    static int shapeOf(Bytes stored) {
        return stored.array()[SHAPE];
    }

    Bytes bytes() {
        return bytes;
    }

    /** Empties the content, for the caller to append to {@link #bytes}. */
    StoredRecord start(long version, int shape) {
        BigEndian.putLong(bytes.resize(CONTENT), 0, version);
        bytes.array()[SHAPE] = (byte) shape;
        return this;
    }

    StoredRecord set(long version, int shape, byte[] content, int offset, int length) {
        start(version, shape).bytes.append(content, offset, length);
        return this;
    }

    /** What a key that was never written reads as. */
    void setNeverWritten() {
        start(0, Shape.ABSENT);
    }

    long version() {
        return BigEndian.getLong(bytes.array(), 0);
    }

    int shape() {
        return shapeOf(bytes);
    }

    byte[] array() {
        return bytes.array();
    }

    int contentLength() {
        return bytes.length() - CONTENT;
    }
}
