package io.reachbench.server.engine.xindex;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One thread's handle on an index. Puts take effect at once, so there is nothing to commit. */
final class XIndexEngine implements Engine {
    private final Counters counters = new Counters();
    private final Counter puts = counters.declare(Metrics.ENGINE_PUTS);
    private final Counter removals = counters.declare(Metrics.ENGINE_REMOVALS);
    private final Counter gets = counters.declare(Metrics.ENGINE_GETS);
    private final Counter scans = counters.declare(Metrics.ENGINE_SCANS);
    private final Counter refusedPuts = counters.declare(Metrics.ENGINE_REFUSED_PUTS);

    private final RestructuringThread background;
    private final boolean scansReadSnapshots;
    private final Consumer<XIndex> onClose;

    /** Null once closed, so that whoever still reads the counters does not keep the entries in the heap. */
    private volatile @Nullable XIndex index;

    private XIndexEngine(
            XIndex index, RestructuringThread background, boolean scansReadSnapshots, Consumer<XIndex> onClose) {
        this.index = index;
        this.background = background;
        this.scansReadSnapshots = scansReadSnapshots;
        this.onClose = onClose;
    }

    /** The first handle on a new index, which ends with it. */
    static XIndexEngine open(
            MemoryLimit.Account memory, int filterHashes, boolean scansReadSnapshots, RestructuringThread background) {
        XIndex index = new XIndex(memory, filterHashes, background);
        background.add(index);
        XIndexEngine engine = new XIndexEngine(index, background, scansReadSnapshots, closing -> {
            background.remove(closing);
            closing.close();
        });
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
            try (Snapshot snapshot = snapshot()) {
                snapshot.scan(from, visitor);
            }
        } else {
            scans.increment();
            index().scan(from, Cell.LATEST, visitor);
        }
    }

    @Override
    public Snapshot snapshot() {
        return new IndexSnapshot(index().openSnapshot());
    }

    @Override
    public void commit() {}

    @Override
    public void sync() {}

    @Override
    public Optional<Engine> share() {
        XIndexEngine handle = new XIndexEngine(index(), background, scansReadSnapshots, stillInUse -> {});
        counters.include(handle::counters);
        return Optional.of(handle);
    }

    @Override
    public Map<String, Long> counters() {
        return counters.read();
    }

    @Override
    public synchronized void close() {
        XIndex closing = index;
        if (closing != null) {
            index = null;
            onClose.accept(closing);
        }
    }

    private final class IndexSnapshot implements Snapshot {
        private final long time;
        private boolean closed;

        IndexSnapshot(long time) {
            this.time = time;
        }

        @Override
        public void scan(Bytes from, Visitor visitor) {
            if (closed) {
                throw new IllegalStateException("the snapshot is closed");
            }
            scans.increment();
            index().scan(from, time, visitor);
        }

        @Override
        public void close() {
            XIndex open = index;
            if (!closed && open != null) {
                open.closeSnapshot(time);
            }
            closed = true;
        }
    }
}
