package io.reachbench.client.driver;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings.Arrivals;
import io.reachbench.client.workload.WorkloadSettings;
import java.time.Duration;

/**
 * How to drive one run. See {@link DriverSettings} for each part.
 *
 * @param target operations per second, or 0 for as many as the store answers
 * @param client this client's number, so that clients with one seed make different choices
 */
public record RunPlan(
        int threads,
        int window,
        double target,
        Arrivals arrivals,
        long seed,
        int client,
        Extent extent,
        Duration drain,
        Duration giveUp) {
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
    public static RunPlan from(Settings settings, Extent extent) {
        return new RunPlan(
                settings.get(DriverSettings.THREADS),
                settings.get(DriverSettings.WINDOW).orElse(1),
                settings.get(DriverSettings.TARGET),
                settings.get(DriverSettings.ARRIVALS),
                settings.get(DriverSettings.SEED).orElse(0L),
                settings.get(WorkloadSettings.CLIENT_INDEX),
                extent,
                settings.get(DriverSettings.DRAIN),
                settings.get(DriverSettings.GIVE_UP));
    }

    /** One thread's part of the operations. */
    long quota(int thread) {
        long all = extent.operations();
        return all == 0 ? Long.MAX_VALUE : all / threads + (thread < all % threads ? 1 : 0);
    }

    /** The least that the run lasts. Without it, n evenly paced operations would take only n - 1 intervals. */
    long shortestNanos() {
        return target == 0 || arrivals != Arrivals.EVEN
                ? 0
                : (long) Math.min((double) RunPeriod.NEVER, extent.operations() * 1e9 / target);
    }
}
