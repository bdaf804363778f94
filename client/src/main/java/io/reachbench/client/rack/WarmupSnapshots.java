package io.reachbench.client.rack;

import io.reachbench.net.Node;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Says when to ask for snapshots in the first half of a warm-up. The JIT compiler leaves out the branches that it has
 * not seen taken, so a first snapshot in the measured period would make it compile the switch and the roles again.
 */
final class WarmupSnapshots {

    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final long lengthNanos;
    private long start = Node.NEVER;
    private long asked;

    WarmupSnapshots(Duration warmup) {
        lengthNanos = warmup.toNanos() / 2;
    }

    /** Call it regularly once the client has sent a request. */
    boolean isDue(long now) {
        start = Math.min(start, now);
        long intervals = (now - start) / INTERVAL_NANOS;
        boolean due = intervals > asked && now - start <= lengthNanos;
        asked = intervals;
        return due;
    }
}
