package io.reachbench.harness.simulation;

import io.reachbench.api.BadInputException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;

/** Reads how much a server has done: its requests, and the write-backs that cost it as much. */
public final class ServerWork {
    private final Counter requests;
    private final Counter writeBacks;

    /** Takes the counters of a server that has been made. */
    public ServerWork(Counters counters) {
        requests = counters.find(Metrics.REQUESTS)
                .orElseThrow(
                        () -> new BadInputException("a server that does not count its requests cannot be simulated"));
        writeBacks = counters.find(Metrics.WRITE_BACKS).orElseGet(() -> new Counters().declare(Metrics.WRITE_BACKS));
    }

    public long total() {
        return requests.get() + writeBacks.get();
    }
}
