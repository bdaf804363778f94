package io.reachbench.net.sim;

import java.util.random.RandomGenerator;

/**
 * What the simulated network does to each datagram. Each gets its own random delay, which reorders them.
 *
 * @param loss the share that is dropped
 * @param duplication the share that arrives twice
 * @param delayNanos the longest ordinary delay
 * @param stragglers the share that is delayed by up to {@code stragglerNanos} instead
 */
public record NetworkFaults(double loss, double duplication, long delayNanos, double stragglers, long stragglerNanos)
        implements Network {
    /** Delivers each datagram once, after up to {@code delayNanos}. */
    public static NetworkFaults fair(long delayNanos) {
        return new NetworkFaults(0, 0, delayNanos, 0, 1);
    }

    @Override
    public int copies(RandomGenerator random) {
        return random.nextDouble() < loss ? 0 : random.nextDouble() < duplication ? 2 : 1;
    }

    @Override
    public long delay(long from, long to, int length, long now, RandomGenerator random) {
        return 1 + random.nextLong(random.nextDouble() < stragglers ? stragglerNanos : delayNanos);
    }

    @Override
    public boolean ticksAtOnce() {
        return false;
    }

    @Override
    public long wakeDelay(RandomGenerator random) {
        return random.nextLong(delayNanos / 8 + 1);
    }
}
