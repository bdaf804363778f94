package io.reachbench.client.workload;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The properties that make popularity change during a run. */
public final class ChangeSettings {
    enum Pattern {
        NONE,
        HOT_IN,
        HOT_OUT,
        RANDOM;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        private static Pattern parse(String text) {
            for (Pattern pattern : values()) {
                if (pattern.toString().equalsIgnoreCase(text)) {
                    return pattern;
                }
            }
            throw new IllegalArgumentException();
        }
    }

    private static final int MAX_KEYS = 1_000_000;

    static final Setting<Pattern> PATTERN = Setting.of(
            "popularity.change",
            "one of none, hot-in, hot-out, random",
            "none",
            "How the ranking of zipfian or exactzipfian changes during the run.",
            Pattern::parse);
    static final Setting<Integer> KEYS =
            Setting.integer("popularity.keys", 200, 1, MAX_KEYS, "Keys that one change makes hot or cold.");
    static final Setting<Duration> PERIOD =
            Setting.duration("popularity.period", "10s", "1ms", "24h", "The time between changes.");
    static final Setting<Optional<Long>> REQUESTS = Setting.count(
                    "popularity.requests",
                    1,
                    1,
                    WorkloadSettings.MAX_COUNT,
                    "Requests between changes, from all threads together. Unset: popularity.period applies.")
            .optional();
    static final Setting<Integer> HOT_SET = Setting.integer(
            "popularity.hotset", 10_000, 1, MAX_KEYS, "The hottest ranks, among which a random change picks its keys.");

    public static final List<Setting<?>> ALL = List.of(PATTERN, KEYS, PERIOD, REQUESTS, HOT_SET);

    private ChangeSettings() {}

    public static boolean changes(Settings settings) {
        return settings.get(PATTERN) != Pattern.NONE;
    }

    /** Whether popularity changes at set times, and not after a number of requests. */
    public static boolean followsTheClock(Settings settings) {
        return changes(settings) && settings.get(REQUESTS).isEmpty();
    }

    /** For one of several clients, each of which counts only its own requests. */
    public static Settings dividedAmong(int clients, Settings settings) {
        return settings.get(REQUESTS)
                .map(requests -> settings.with(REQUESTS.name(), Long.toString(Math.max(1, requests / clients))))
                .orElse(settings);
    }
}
