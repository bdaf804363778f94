package io.reachbench.server.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.store.StoredRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Removes tombstones from the engine once the {@linkplain ServerMetadata#horizon horizon} has passed them, since no older write is
 * applied after that. It remembers the latest deletes. Any other tombstone goes when a scan steps over it.
 */
final class Tombstones {
    static final int MAX_REMEMBERED = 16_384;

    /** Bounds the time that removing takes from the requests of one burst. */
    private static final int MAX_REMOVED_PER_TICK = 64;

    private record Delete(Blob key, long version) {}

    private final Engine engine;
    private final ServerMetadata ledger;
    private final Queue<Delete> remembered = new ArrayDeque<>();
    private final List<byte[]> scanned = new ArrayList<>();
    private final Bytes key = new Bytes();
    private final StoredRecord stored = new StoredRecord();
    private final Counter removed;

    Tombstones(Engine engine, ServerMetadata ledger, Counters counters) {
        this.engine = engine;
        this.ledger = ledger;
        removed = counters.declare(Metrics.REMOVED_TOMBSTONES);
    }

    void stored(Bytes deleted, long version) {
        if (remembered.size() < MAX_REMEMBERED) {
            remembered.add(new Delete(Blob.of(deleted), version));
        }
    }

    /** Notes an entry that a scan of the present is visiting, for {@link #removeScanned}. */
    void scanned(Bytes visited, Bytes record) {
        if (StoredRecord.shapeOf(record) == RecordShape.ABSENT
                && BigEndian.getLong(record.array(), 0) <= ledger.horizon()) {
            scanned.add(visited.toArray());
        }
    }

    /** Call as soon as that scan has ended, even if it failed: a later write may give one of its keys a record again. */
    void removeScanned() {
        try {
            scanned.forEach(tombstone -> remove(key.set(tombstone)));
        } finally {
            scanned.clear();
        }
    }

    boolean areDue() {
        return !remembered.isEmpty() && remembered.element().version() <= ledger.horizon();
    }

    /** Removes some of the remembered ones that are due. */
    void removeSome() {
        for (int i = 0; i < MAX_REMOVED_PER_TICK && areDue(); i++) {
            Delete delete = remembered.remove();
            if (stored.load(engine, key.set(delete.key().array())).version() == delete.version()) {
                remove(key);
            }
        }
    }

    private void remove(Bytes tombstone) {
        removed.add(engine.remove(tombstone) ? 1 : 0);
    }
}
