package io.reachbench.server.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.Blob;
import io.reachbench.server.store.StoredRecord;
import io.reachbench.server.store.TombstoneSweep;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Removes tombstones from the engine once the {@linkplain ServerMetadata#horizon horizon} has passed them, since no
 * older write is applied after that. It remembers the latest deletes. Any other tombstone goes when a scan steps over
 * it.
 */
final class Tombstones {
    static final int MAX_REMEMBERED = 16_384;

    /** Bounds the time that removing takes from the requests of one burst. */
    private static final int MAX_REMOVED_PER_TICK = 64;

    private record Delete(Blob key, long version) {}

    private final Engine engine;
    private final ServerMetadata metadata;
    private final Queue<Delete> remembered = new ArrayDeque<>();
    private final TombstoneSweep sweep;
    private final Bytes key = new Bytes();
    private final StoredRecord stored = new StoredRecord();
    private final Counter removed;

    Tombstones(Engine engine, ServerMetadata metadata, Counters counters) {
        this.engine = engine;
        this.metadata = metadata;
        sweep = new TombstoneSweep(engine);
        removed = counters.declare(Metrics.REMOVED_TOMBSTONES);
    }

    void stored(Bytes deleted, long version) {
        if (remembered.size() < MAX_REMEMBERED) {
            remembered.add(new Delete(Blob.of(deleted), version));
        }
    }

    /** Scans the engine, and removes the tombstones on the way that the horizon has passed. */
    void scan(Bytes from, Engine.Visitor visitor) {
        removed.add(sweep.scan(from, visitor, metadata.horizon()));
    }

    boolean areDue() {
        return !remembered.isEmpty() && remembered.element().version() <= metadata.horizon();
    }

    /** Removes some of the remembered ones that are due. */
    void removeSome() {
        for (int i = 0; i < MAX_REMOVED_PER_TICK && areDue(); i++) {
            Delete delete = remembered.remove();
            if (stored.load(engine, key.set(delete.key().array())).version() == delete.version()) {
                removed.add(engine.remove(key) ? 1 : 0);
            }
        }
    }
}
