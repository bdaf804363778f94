package io.reachbench.server.store;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.rack.RecordShape;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Scans an engine, and then removes the tombstones that the scan met. A rack leaves them, and so did release 0.2.0.
 * Nothing else may write to the engine during a call.
 */
public final class TombstoneSweep implements Engine.Visitor {
    /** A scan notes keys up to this size, and leaves the rest to later scans. */
    private static final int MAX_KEYS_BYTES = 1 << 20;

    private final Engine engine;

    /** Each after its length. */
    private final Bytes keys = new Bytes();

    private final Bytes key = new Bytes();
    private Engine.@Nullable Visitor visitor;
    private long maxVersion;
    private boolean engineRemoves = true;

    public TombstoneSweep(Engine engine) {
        this.engine = engine;
    }

    /** For a store that applies writes in the order they arrive, where a tombstone says no more than a missing key. */
    public void scan(Bytes from, Engine.Visitor caller) {
        scan(from, caller, Long.MAX_VALUE);
    }

    /** As {@link Engine#scan}, tombstones included. Removes those up to a version, and returns how many. */
    public int scan(Bytes from, Engine.Visitor caller, long upToVersion) {
        visitor = caller;
        maxVersion = upToVersion;
        keys.clear();
        engine.scan(from, this);
        int removed = 0;
        for (int at = 0; at < keys.length() && engineRemoves; at += Integer.BYTES + key.length()) {
            engineRemoves =
                    engine.remove(key.set(keys.array(), at + Integer.BYTES, BigEndian.getInt(keys.array(), at)));
            removed += engineRemoves ? 1 : 0;
        }
        return removed;
    }

    /** Removes the tombstones among so many entries from {@code from} on. */
    public void sweep(Bytes from, int entries) {
        Bytes position = new Bytes().set(from);
        int[] left = {entries};
        do {
            scan(new Bytes().set(position), (found, stored) -> {
                position.set(found).append((byte) 0);
                return --left[0] > 0 && !isFull();
            });
            engine.commit();
        } while (engineRemoves && left[0] > 0 && isFull());
    }

    @Override
    public boolean visit(Bytes found, Bytes stored) {
        if (isRemovable(found, stored) && engineRemoves && !isFull()) {
            int at = keys.length();
            BigEndian.putInt(keys.resize(at + Integer.BYTES), at, found.length());
            keys.append(found);
        }
        return Objects.requireNonNull(visitor).visit(found, stored);
    }

    private boolean isFull() {
        return keys.length() >= MAX_KEYS_BYTES;
    }

    /** The server's own entries, under byte 0, are not records. */
    private boolean isRemovable(Bytes key, Bytes stored) {
        return stored.length() == StoredRecord.CONTENT
                && StoredRecord.shapeOf(stored) == RecordShape.ABSENT
                && StoredRecord.versionOf(stored) <= maxVersion
                && key.length() > 0
                && key.array()[0] != 0;
    }
}
