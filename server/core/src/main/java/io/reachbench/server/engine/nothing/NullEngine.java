package io.reachbench.server.engine.nothing;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.server.engine.base.EngineSnapshot;
import io.reachbench.server.engine.base.VolatileEngine;

/** Counts its calls, drops every put and finds no key. */
final class NullEngine extends VolatileEngine {
    @Override
    public boolean get(Bytes key, Bytes value) {
        gets.increment();
        return false;
    }

    @Override
    public void put(Bytes key, Bytes value) {
        puts.increment();
    }

    @Override
    public boolean remove(Bytes key) {
        removals.increment();
        return true;
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        scans.increment();
    }

    @Override
    public Snapshot snapshot() {
        return new EngineSnapshot(this::scan, () -> {});
    }

    @Override
    protected Engine newHandle() {
        return new NullEngine();
    }

    @Override
    public void close() {}
}
