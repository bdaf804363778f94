package io.reachbench.client.driver;

import io.reachbench.api.Setting;
import io.reachbench.text.DeclaredSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The properties that say how hard and how long to drive a store. */
public final class DriverSettings {
    /** How a target's operations are spread over time. */
    public enum Arrivals {
        EVEN,
        POISSON
    }

    public static final int MAX_WINDOW = 65_536;

    public static final Setting<Integer> THREADS =
            Setting.integer("threadcount", 1, 1, 4096, "Client threads. -threads sets it too.");
    public static final Setting<Optional<Integer>> WINDOW = Setting.integer(
                    "window", 1, 1, MAX_WINDOW, "Outstanding operations per thread. Unset: chosen, and recorded.")
            .optional();
    public static final Setting<Double> TARGET = Setting.decimal(
            "target",
            0,
            0,
            1e9,
            "Operations per second from all threads together. 0 is no limit. -target sets it too.");
    public static final Setting<Arrivals> ARRIVALS = Setting.choice(
            "arrivals", Arrivals.EVEN, "Whether a target's operations are due at equal or at random intervals.");
    public static final Setting<Long> MAX_SECONDS = Setting.count(
            "maxexecutiontime", 0, 0, 1_000_000_000, "The most seconds to run after the warm-up. 0 is no limit.");
    public static final Setting<Duration> WARMUP = Setting.duration(
            "warmup", "0", "0", "24h", "Time to run before measuring. compare defaults to 2s; load has none.");
    public static final Setting<Optional<Long>> SEED = Setting.count(
                    "seed", 0, Long.MIN_VALUE, Long.MAX_VALUE, "Fixes the random choices. Unset: chosen, and recorded.")
            .optional();
    public static final Setting<Duration> DRAIN = Setting.duration(
            "drain", "10s", "0", "1h", "How long to wait for outstanding operations once no more are issued.");
    public static final Setting<Duration> GIVE_UP = Setting.duration(
            "giveup",
            "30s",
            "0",
            "24h",
            "End the run when the store has answered nothing, or has been opening or closing, for this long. 0 is never.");

    public static final List<Setting<?>> ALL = DeclaredSettings.in(DriverSettings.class);

    private DriverSettings() {}
}
