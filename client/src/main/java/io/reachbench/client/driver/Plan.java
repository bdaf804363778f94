package io.reachbench.client.driver;

import io.reachbench.api.Settings;
import java.time.Duration;

/**
 * How to drive one run. See {@link DriverSettings} for each part.
 *
 * @param target operations per second, or 0 for as many as the store answers
 */
public record Plan(int threads, int window, double target, long seed, Extent extent, Duration drain, Duration giveUp) {
    /** How long a run lasts. After the warm-up, it ends at whichever limit comes first. A limit of 0 is none. */
    public record Extent(Duration warmup, long operations, Duration time) {
        public static Extent from(Settings settings, long operations) {
            return new Extent(
                    settings.get(DriverSettings.WARMUP),
                    operations,
                    Duration.ofSeconds(settings.get(DriverSettings.MAX_SECONDS)));
        }

        public boolean endless() {
            return operations == 0 && time.isZero();
        }
    }

    /** The plan that the settings describe, with a window of 1 and a seed of 0 unless they are set. */
    public static Plan from(Settings settings, Extent extent) {
        return new Plan(
                settings.get(DriverSettings.THREADS),
                settings.get(DriverSettings.WINDOW).orElse(1),
                settings.get(DriverSettings.TARGET),
                settings.get(DriverSettings.SEED).orElse(0L),
                extent,
                settings.get(DriverSettings.DRAIN),
                settings.get(DriverSettings.GIVE_UP));
    }

    /** One thread's part of the operations. */
    long quota(int thread) {
        long all = extent.operations();
        return all == 0 ? Long.MAX_VALUE : all / threads + (thread < all % threads ? 1 : 0);
    }

    /** When a thread's n-th operation is due, from the start of the warm-up. Threads take turns at even intervals. */
    long dueNanos(int thread, long n) {
        return target == 0 ? 0 : (long) Math.min((double) Period.NEVER, ((double) n * threads + thread) * 1e9 / target);
    }
}
