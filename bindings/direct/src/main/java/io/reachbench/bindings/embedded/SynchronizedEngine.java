package io.reachbench.bindings.embedded;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;

/** The one handle of all threads on an engine that cannot be shared. Closing it leaves the engine open. */
final class SynchronizedEngine implements Engine {
    private final Engine engine;

    SynchronizedEngine(Engine engine) {
        this.engine = engine;
    }

    @Override
    public synchronized boolean get(Bytes key, Bytes value) {
        return engine.get(key, value);
    }

    @Override
    public synchronized void put(Bytes key, Bytes value) {
        engine.put(key, value);
    }

    @Override
    public synchronized boolean remove(Bytes key) {
        return engine.remove(key);
    }

    @Override
    public synchronized void scan(Bytes from, Visitor visitor) {
        engine.scan(from, visitor);
    }

    @Override
    public synchronized Snapshot snapshot() {
        return engine.snapshot();
    }

    @Override
    public synchronized void commit() {
        engine.commit();
    }

    @Override
    public synchronized void sync() {
        engine.sync();
    }

    @Override
    public void close() {}
}
