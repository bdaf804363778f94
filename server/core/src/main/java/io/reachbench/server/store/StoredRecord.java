package io.reachbench.server.store;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.rack.RecordShape;

/** A record as the engine stores it: version (8 bytes), {@link RecordShape} (1), content. A tombstone is an absent record. */
public final class StoredRecord {
    public static final int CONTENT = 9;

    private static final int SHAPE = 8;

    private final Bytes bytes = new Bytes();

    public static int shapeOf(Bytes stored) {
        return stored.array()[SHAPE];
    }

    public static long versionOf(Bytes stored) {
        return BigEndian.getLong(stored.array(), 0);
    }

    /** Makes {@code stored} a record of that length, and leaves its content as it finds it. */
    public static void outline(Bytes stored, long version, int shape, int contentLength) {
        BigEndian.putLong(stored.resize(CONTENT + contentLength), 0, version);
        stored.array()[SHAPE] = (byte) shape;
    }

    public Bytes bytes() {
        return bytes;
    }

    /** Empties the content, for the caller to append to {@link #bytes}. */
    public StoredRecord start(long version, int shape) {
        outline(bytes, version, shape, 0);
        return this;
    }

    public StoredRecord set(long version, int shape, byte[] content, int offset, int length) {
        start(version, shape).bytes.append(content, offset, length);
        return this;
    }

    /** Reads the key's record from the engine. */
    public StoredRecord load(Engine engine, Bytes key) {
        if (!engine.get(key, bytes)) {
            setNeverWritten();
        }
        return this;
    }

    /** What a key that was never written reads as. */
    public void setNeverWritten() {
        start(0, RecordShape.ABSENT);
    }

    public long version() {
        return versionOf(bytes);
    }

    public int shape() {
        return shapeOf(bytes);
    }

    public byte[] array() {
        return bytes.array();
    }

    public int contentLength() {
        return bytes.length() - CONTENT;
    }
}
