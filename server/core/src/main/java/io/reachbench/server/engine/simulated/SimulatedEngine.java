package io.reachbench.server.engine.simulated;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.Blob;
import io.reachbench.server.engine.base.EngineSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An engine and its disk. A {@link #restart} loses every put that the engine's contract lets it lose. */
public final class SimulatedEngine implements Engine {
    private final boolean logged;
    private final NavigableMap<Blob, Blob> visible = new TreeMap<>();
    private final Map<Blob, Blob> durable = new HashMap<>();
    private final Map<Blob, Optional<Blob>> pending = new HashMap<>();
    private @Nullable Runnable beforeCommit;
    private boolean crashed;

    /** If it is not {@code logged}, a commit makes nothing durable, as with {@code wal=off}. */
    public SimulatedEngine(boolean logged) {
        this.logged = logged;
    }

    /** Makes nothing more durable, even if the server's current call runs on. */
    public void crash() {
        crashed = true;
    }

    /** Goes back to what is durable. */
    public void restart() {
        crashed = false;
        beforeCommit = null;
        pending.clear();
        visible.clear();
        visible.putAll(durable);
    }

    /** Runs an action once, when puts are next about to be committed. That is the worst moment for a crash. */
    public void beforeNextCommit(Runnable action) {
        beforeCommit = action;
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        Blob found = visible.get(Blob.of(key));
        if (found != null) {
            value.set(found.array());
        }
        return found != null;
    }

    @Override
    public void put(Bytes key, Bytes value) {
        Blob storedKey = Blob.of(key);
        Blob storedValue = Blob.of(value);
        visible.put(storedKey, storedValue);
        pending.put(storedKey, Optional.of(storedValue));
    }

    @Override
    public boolean remove(Bytes key) {
        Blob storedKey = Blob.of(key);
        visible.remove(storedKey);
        pending.put(storedKey, Optional.empty());
        return true;
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        scan(visible, from, visitor);
    }

    @Override
    public Snapshot snapshot() {
        NavigableMap<Blob, Blob> copy = new TreeMap<>(visible);
        return new EngineSnapshot((from, visitor) -> scan(copy, from, visitor), copy::clear);
    }

    @Override
    public void commit() {
        if (beforeCommit != null && !pending.isEmpty()) {
            Runnable action = beforeCommit;
            beforeCommit = null;
            action.run();
        }
        if (logged) {
            sync();
        }
    }

    @Override
    public void sync() {
        if (!crashed) {
            pending.forEach((key, value) -> durable.compute(key, (same, old) -> value.orElse(null)));
            pending.clear();
        }
    }

    @Override
    public void close() {
        sync();
    }

    private static void scan(NavigableMap<Blob, Blob> entries, Bytes from, Visitor visitor) {
        for (Map.Entry<Blob, Blob> entry : entries.tailMap(Blob.of(from), true).entrySet()) {
            Bytes key = new Bytes().set(entry.getKey().array());
            if (!visitor.visit(key, new Bytes().set(entry.getValue().array()))) {
                return;
            }
        }
    }
}
