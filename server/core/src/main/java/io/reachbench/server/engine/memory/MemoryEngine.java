package io.reachbench.server.engine.memory;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.engine.base.EngineSnapshot;
import io.reachbench.server.engine.base.VolatileEngine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One thread's handle on a {@link MemoryStore}. */
final class MemoryEngine extends VolatileEngine {
    /** A scan looks up this many entries at a time, and holds no lock while its visitor runs. */
    private static final int SCAN_STEP = 32;

    private final MemoryStore store;
    private final boolean ownsStore;
    private final List<MemoryEngine> handles = new CopyOnWriteArrayList<>();

    private final Counter refusedPuts = counters.declare(Metrics.ENGINE_REFUSED_PUTS);
    private final KeyOrder.Listing found = new KeyOrder.Listing(SCAN_STEP);
    private final Bytes position = new Bytes();
    private final Bytes foundValue = new Bytes();
    private boolean closed;

    MemoryEngine(MemoryStore store) {
        this(store, true);
        counters.include(() -> Map.of(Metrics.ENGINE_LOST_SNAPSHOTS.name(), store.versions.lost()));
        counters.include(() -> Map.of(Metrics.ENGINE_MEMORY_BYTES.name(), store.budget.bytes()));
    }

    private MemoryEngine(MemoryStore store, boolean ownsStore) {
        this.store = store;
        this.ownsStore = ownsStore;
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        checkOpen();
        gets.increment();
        return store.get(key, value);
    }

    @Override
    public void put(Bytes key, Bytes value) {
        checkOpen();
        if (!store.put(key, value)) {
            refusedPuts.increment();
            throw store.budget.pages.refusal();
        }
        puts.increment();
    }

    @Override
    public boolean remove(Bytes key) {
        checkOpen();
        store.remove(key);
        removals.increment();
        return true;
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        scan(MemoryStore.NOW, from, visitor);
    }

    private void scan(int snapshot, Bytes from, Visitor visitor) {
        checkOpen();
        scans.increment();
        position.set(from);
        while (true) {
            store.order.list(position, found);
            for (int i = 0; i < found.count; i++) {
                if (store.read(found, i, snapshot, foundValue) && !visitor.visit(found.keys[i], foundValue)) {
                    return;
                }
            }
            if (found.count < SCAN_STEP) {
                return;
            }
            position.set(found.keys[SCAN_STEP - 1]).append((byte) 0);
        }
    }

    @Override
    public Snapshot snapshot() {
        checkOpen();
        int snapshot = store.openSnapshot();
        return new EngineSnapshot((from, visitor) -> scanSnapshot(snapshot, from, visitor), () -> release(snapshot));
    }

    private void scanSnapshot(int snapshot, Bytes from, Visitor visitor) {
        scan(snapshot, from, visitor);
        // Entries that only a lost snapshot showed are freed, so the scan may have met none that would say so.
        store.versions.requireOpen(snapshot);
    }

    private void release(int snapshot) {
        if (!closed) {
            store.closeSnapshot(snapshot);
        }
    }

    @Override
    protected Engine newHandle() {
        store.share();
        MemoryEngine handle = new MemoryEngine(store, false);
        handles.add(handle);
        return handle;
    }

    @Override
    public void close() {
        closed = true;
        handles.forEach(MemoryEngine::close);
        if (ownsStore) {
            store.budget.close();
        }
    }

    /** Its pages may belong to another engine by now. */
    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the engine is closed");
        }
    }
}
