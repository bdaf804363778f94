package io.reachbench.server.engine.nothing;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.store.EngineSnapshot;
import java.util.Map;
import java.util.Optional;

/** Counts its calls, drops every put and finds no key. */
final class NullEngine implements Engine {
    private final Counters counters = new Counters();
    private final Counter puts = counters.declare(Metrics.ENGINE_PUTS);
    private final Counter removals = counters.declare(Metrics.ENGINE_REMOVALS);
    private final Counter gets = counters.declare(Metrics.ENGINE_GETS);
    private final Counter scans = counters.declare(Metrics.ENGINE_SCANS);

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
    public Optional<Engine> share() {
        Engine handle = new NullEngine();
        counters.include(handle::counters);
        return Optional.of(handle);
    }

    @Override
    public Map<String, Long> counters() {
        return counters.read();
    }

    @Override
    public void commit() {}

    @Override
    public void sync() {}

    @Override
    public void close() {}
}
