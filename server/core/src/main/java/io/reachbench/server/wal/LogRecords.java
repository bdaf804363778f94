package io.reachbench.server.wal;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.BigEndian;

/** Puts in the form that the log stores: the lengths of key and value, and then both. A removal has no value. */
final class LogRecords {
    static final int MAX_BYTES = 256 << 20;

    /** Under this key an engine stores the number of the last commit that it was given. */
    static final Bytes NUMBER_KEY = Bytes.of("\0W");

    private static final int LENGTHS_BYTES = 8;

    /** In place of the value's length. */
    private static final int REMOVAL = -1;

    final Bytes bytes = new Bytes();

    private final Bytes key = new Bytes();
    private final Bytes value = new Bytes();

    /** The number of the last commit in the engine, or 0. */
    static long lastAppliedTo(Engine engine) {
        Bytes number = new Bytes();
        return engine.get(NUMBER_KEY, number) ? BigEndian.getLong(number.array(), 0) : 0;
    }

    boolean isEmpty() {
        return bytes.length() == 0;
    }

    void requireRoom(Bytes newKey, int valueLength) {
        if ((long) bytes.length() + LENGTHS_BYTES + newKey.length() + valueLength > MAX_BYTES) {
            throw new RunFailedException(
                    "one commit to the external log holds at most " + (MAX_BYTES >> 20) + " MB; lower server.batch");
        }
    }

    void add(Bytes newKey, Bytes newValue) {
        addKey(newKey, newValue.length()).append(newValue);
    }

    void addRemoval(Bytes removed) {
        addKey(removed, REMOVAL);
    }

    private Bytes addKey(Bytes newKey, int valueLength) {
        int at = bytes.length();
        long lengths = (long) newKey.length() << 32 | Integer.toUnsignedLong(valueLength);
        BigEndian.putLong(bytes.resize(at + LENGTHS_BYTES), at, lengths);
        return bytes.append(newKey);
    }

    /** Commits them together with their number, so that a crash leaves the engine with both or neither. */
    void applyTo(Engine engine, long number) {
        for (int at = 0; at < bytes.length(); ) {
            long lengths = BigEndian.getLong(bytes.array(), at);
            key.set(bytes.array(), at + LENGTHS_BYTES, (int) (lengths >>> 32));
            at += LENGTHS_BYTES + key.length();
            if ((int) lengths != REMOVAL) {
                engine.put(key, value.set(bytes.array(), at, (int) lengths));
                at += value.length();
            } else if (!engine.remove(key)) {
                throw new RunFailedException("the external log removes an entry, and this engine no longer can; "
                        + "open the data with the version of the engine that wrote it");
            }
        }
        BigEndian.putLong(value.resize(Long.BYTES), 0, number);
        engine.put(NUMBER_KEY, value);
        engine.commit();
    }
}
