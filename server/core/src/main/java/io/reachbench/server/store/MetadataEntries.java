package io.reachbench.server.store;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.BigEndian;

/**
 * A server's own entries. They share the engine with the records, so that both change in one commit. A key is a zero
 * byte (which no record's key starts with), a kind and an index. A value is two numbers, and perhaps more bytes.
 */
public final class MetadataEntries {
    private static final int NUMBERS_BYTES = 2 * Long.BYTES;

    private final Engine engine;
    private final Bytes key = new Bytes();
    private final Bytes value = new Bytes();

    public MetadataEntries(Engine engine) {
        this.engine = engine;
    }

    /** Reads an entry and returns its first number. A missing one reads as zeros. */
    public long load(byte kind, int index) {
        if (!engine.get(key(kind, index), value)) {
            value(0, 0);
        }
        return BigEndian.getLong(value.array(), 0);
    }

    /** The second number of the entry that was just loaded. */
    public long second() {
        return BigEndian.getLong(value.array(), Long.BYTES);
    }

    /** Fills {@code rest} with the bytes after that number. */
    public void copyRest(Bytes rest) {
        rest.set(value.array(), NUMBERS_BYTES, value.length() - NUMBERS_BYTES);
    }

    public void store(byte kind, int index, long first, long second) {
        engine.put(key(kind, index), value(first, second));
    }

    public void store(byte kind, int index, long first, long second, Bytes rest) {
        engine.put(key(kind, index), value(first, second).append(rest));
    }

    /** Valid until the next call. */
    public Bytes key(byte kind, int index) {
        BigEndian.putInt(key.clear().append((byte) 0).append(kind).resize(6), 2, index);
        return key;
    }

    private Bytes value(long first, long second) {
        BigEndian.putLong(value.resize(NUMBERS_BYTES), 0, first);
        BigEndian.putLong(value.array(), Long.BYTES, second);
        return value;
    }
}
