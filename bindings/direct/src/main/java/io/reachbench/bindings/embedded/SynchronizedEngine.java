package io.reachbench.bindings.embedded;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;

/** A handle on an engine that cannot be shared. Closing it leaves the engine open. */
final class SynchronizedEngine implements Engine {
    private final Engine engine;

    SynchronizedEngine(Engine engine) {
        this.engine = engine;
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        synchronized (engine) {
            return engine.get(key, value);
        }
    }

    @Override
    public void put(Bytes key, Bytes value) {
        synchronized (engine) {
            engine.put(key, value);
        }
    }

    @Override
    public boolean remove(Bytes key) {
        synchronized (engine) {
            return engine.remove(key);
        }
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        synchronized (engine) {
            engine.scan(from, visitor);
        }
    }

    @Override
    public Snapshot snapshot() {
        synchronized (engine) {
            return engine.snapshot();
        }
    }

    @Override
    public void commit() {
        synchronized (engine) {
            engine.commit();
        }
    }

    @Override
    public void sync() {
        synchronized (engine) {
            engine.sync();
        }
    }

    @Override
    public void close() {}
}
