package io.reachbench.harness.config;

import io.reachbench.api.Setting;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The properties of comparisons and of the output. */
public final class HarnessSettings {
    public static final Setting<Optional<Duration>> CAPPED_DURATION = Setting.duration(
                    "capped.duration",
                    "10s",
                    "10ms",
                    "24h",
                    "How long compare measures a capped run. Unset: maxexecutiontime, or else 10s.")
            .optional();
    public static final Setting<Duration> CAPPED_SETTLE = Setting.duration(
            "capped.settle", "2s", "0", "24h", "How long compare lets a capped run's queues settle before measuring.");
    public static final Setting<Duration> CAPPED_PROBE = Setting.duration(
            "capped.probe", "1s", "10ms", "1h", "How long compare tries each binding when it chooses server.rate.");
    public static final Setting<Integer> STATUS_SECONDS =
            Setting.integer("status.interval", 10, 1, 86_400, "Seconds between the status lines of -s.");
    public static final Setting<List<Double>> PERCENTILES = Setting.of(
            "hdrhistogram.percentiles",
            "numbers from 0 to 100, with commas between them",
            "95,99",
            "The latency percentiles that load and run print.",
            text -> Arrays.stream(text.split(",", -1))
                    .map(HarnessSettings::percentile)
                    .toList());

    public static final Setting<Long> HIT_INTERVAL = Setting.count(
            "hitratio.interval",
            0,
            0,
            1_000_000_000_000L,
            "Record the hit ratio of every so many operations. 0 is off.");

    static final List<Setting<?>> ALL =
            List.of(CAPPED_DURATION, CAPPED_SETTLE, CAPPED_PROBE, STATUS_SECONDS, PERCENTILES, HIT_INTERVAL);

    private HarnessSettings() {}

    private static double percentile(String text) {
        if (!text.strip().matches("\\d{1,2}(\\.\\d+)?|100(\\.0+)?")) {
            throw new IllegalArgumentException();
        }
        return Double.parseDouble(text);
    }
}
