package io.reachbench.net.udp;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Divides an endpoint's time into bursts of work and the waits between. One thread drives it, and any reads it. */
final class BurstClock {
    private final Clock clock;
    private final long openedAt;

    /**
     * The time worked so far. During a burst it is that, less the burst's start, less one, and so negative. One word
     * then lets a reader count a burst that is still under way, such as one that is stalled in the engine.
     */
    private final AtomicLong worked = new AtomicLong();

    BurstClock(Clock clock) {
        this.clock = clock;
        openedAt = clock.nanos();
    }

    /** Does nothing within a burst. */
    void begin() {
        long state = worked.getPlain();
        if (state >= 0) {
            worked.setOpaque(state - clock.nanos() - 1);
        }
    }

    /** Does nothing between bursts. */
    void end() {
        long state = worked.getPlain();
        if (state < 0) {
            worked.setOpaque(state + clock.nanos() + 1);
        }
    }

    Map<String, Long> read() {
        long state = worked.get();
        long now = clock.nanos();
        long nanos = state < 0 ? state + now + 1 : state;
        Map<String, Long> totals = new LinkedHashMap<>();
        totals.put(Metrics.PROCESS_NANOS.name(), nanos);
        totals.put(Metrics.WAIT_NANOS.name(), now - openedAt - nanos);
        return totals;
    }
}
