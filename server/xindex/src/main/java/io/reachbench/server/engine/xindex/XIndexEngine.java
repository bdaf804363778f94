package io.reachbench.server.engine.xindex;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.engine.base.EngineSnapshot;
import io.reachbench.server.engine.base.VolatileEngine;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread's handle on an index.  */
final class XIndexEngine extends VolatileEngine {
    private final Counter refusedPuts = counters.declare(Metrics.ENGINE_REFUSED_PUTS);

    private final RestructuringThread background;
    private final boolean scansReadSnapshots;
    private final boolean ownsIndex;

    /** Null once closed, so that whoever still reads the counters does not keep the entries in the heap. */
    private volatile @Nullable XIndex index;

    private XIndexEngine(XIndex index, RestructuringThread background, boolean scansReadSnapshots, boolean ownsIndex) {
        this.index = index;
        this.background = background;
        this.scansReadSnapshots = scansReadSnapshots;
        this.ownsIndex = ownsIndex;
    }

    /** The first handle on a new index, which ends with it. */
    static XIndexEngine open(
            MemoryLimit.Account memory, int filterHashes, boolean scansReadSnapshots, RestructuringThread background) {
        XIndex index = new XIndex(memory, filterHashes, background);
        background.add(index);
        XIndexEngine engine = new XIndexEngine(index, background, scansReadSnapshots, true);
        engine.counters.include(index.counts::read);
        engine.counters.include(() -> Map.of(Metrics.ENGINE_MEMORY_BYTES.name(), memory.bytes()));
        return engine;
    }

    private XIndex index() {
        XIndex open = index;
        if (open == null) {
            throw new IllegalStateException("the engine is closed");
        }
        return open;
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        gets.increment();
        return index().get(key, value);
    }

    @Override
    public void put(Bytes key, Bytes value) {
        background.check();
        try {
            index().put(key, value);
        } catch (RunFailedException full) {
            refusedPuts.increment();
            throw full;
        }
        puts.increment();
    }

    @Override
    public boolean remove(Bytes key) {
        background.check();
        index().delete(key);
        removals.increment();
        return true;
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        if (scansReadSnapshots) {
            long time = index().openSnapshot();
            try {
                scan(time, from, visitor);
            } finally {
                release(time);
            }
        } else {
            scan(Cell.LATEST, from, visitor);
        }
    }

    private void scan(long time, Bytes from, Visitor visitor) {
        scans.increment();
        index().scan(from, time, visitor);
    }

    @Override
    public Snapshot snapshot() {
        long time = index().openSnapshot();
        return new EngineSnapshot((from, visitor) -> scan(time, from, visitor), () -> release(time));
    }

    private void release(long time) {
        XIndex open = index;
        if (open != null) {
            open.closeSnapshot(time);
        }
    }

    @Override
    protected Engine newHandle() {
        return new XIndexEngine(index(), background, scansReadSnapshots, false);
    }

    @Override
    public synchronized void close() {
        XIndex closing = index;
        index = null;
        if (closing != null && ownsIndex) {
            background.remove(closing);
            closing.close();
        }
    }
}
