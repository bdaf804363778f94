package io.reachbench.server.engine.base;

import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.util.Map;
import java.util.Optional;

/** One thread's handle on an engine without a disk. A put takes effect at once, so there is nothing to commit. */
public abstract class VolatileEngine implements Engine {
    protected final Counters counters = new Counters();
    protected final Counter puts = counters.declare(Metrics.ENGINE_PUTS);
    protected final Counter removals = counters.declare(Metrics.ENGINE_REMOVALS);
    protected final Counter gets = counters.declare(Metrics.ENGINE_GETS);
    protected final Counter scans = counters.declare(Metrics.ENGINE_SCANS);

    /** Another handle on the same entries. */
    protected abstract Engine newHandle();

    @Override
    public final Optional<Engine> share() {
        Engine handle = newHandle();
        counters.include(handle::counters);
        return Optional.of(handle);
    }

    @Override
    public final Map<String, Long> counters() {
        return counters.read();
    }

    @Override
    public final void commit() {}

    @Override
    public final void sync() {}
}
