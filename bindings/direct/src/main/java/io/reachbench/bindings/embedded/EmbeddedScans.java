package io.reachbench.bindings.embedded;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.server.store.TombstoneSweep;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Removes the tombstones that the sessions' scans meet. Among several threads, a removal could undo a put that came
 * after the scan, so there it waits until they have ended. Thread-safe.
 */
final class EmbeddedScans {
    /** Bounds the time that closing takes. The next run goes on from the first tombstone that it meets. */
    private static final int MAX_ENTRIES_AT_CLOSE = 1_000_000;

    private final boolean alone;
    private volatile @Nullable Bytes firstTombstone;

    /** @param alone whether only one thread uses the engine */
    EmbeddedScans(boolean alone) {
        this.alone = alone;
    }

    /** What a session calls in place of its handle's {@link Engine#scan}. */
    BiConsumer<Bytes, Engine.Visitor> on(Engine handle) {
        return alone ? new TombstoneSweep(handle)::scan : handle::scan;
    }

    void noteTombstone(Bytes key) {
        if (!alone && isFirst(key)) {
            synchronized (this) {
                if (isFirst(key)) {
                    firstTombstone = new Bytes().set(key);
                }
            }
        }
    }

    private boolean isFirst(Bytes key) {
        Bytes first = firstTombstone;
        return first == null || key.compare(first) < 0;
    }

    /** Call once every session is closed. */
    void removeTombstones(Engine engine) {
        Bytes first = firstTombstone;
        firstTombstone = null;
        if (first != null) {
            new TombstoneSweep(engine).sweep(first, MAX_ENTRIES_AT_CLOSE);
        }
    }
}
