package io.reachbench.controller.policy;

import io.reachbench.api.CachePolicy;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * The policy of FarReach (Sheng et al., USENIX ATC 2023). Counts are cleared each second and do not age otherwise. Every
 * key that reaches a fixed threshold replaces the coldest of ten random slots. The threshold and the ten are those of
 * the authors' public code.
 */
public final class PaperPolicy implements CachePolicy {
    private static final Setting<Integer> THRESHOLD = Setting.integer(
            "cache.paper.threshold",
            20,
            1,
            192,
            "With cache.policy=paper, the counted requests within a second that make a key hot.");
    private static final int READINGS_PER_REPORT = 10;

    /** No second has this many samples. */
    private static final int NEVER_HALVES_BITS = 40;

    @Override
    public String name() {
        return "paper";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(THRESHOLD);
    }

    @Override
    public Map<String, String> defines(Settings settings) {
        return Map.of("THRESHOLD", "" + settings.get(THRESHOLD), "AGE_BITS", "" + NEVER_HALVES_BITS);
    }

    @Override
    public Chooser start(Settings settings, int slots, RandomGenerator random) {
        return new Chooser() {
            @Override
            public int[] slotsToRead() {
                return random.ints(READINGS_PER_REPORT, 0, slots).toArray();
            }

            @Override
            public Optional<Reading> victim(byte[] key, int count, List<Reading> readings) {
                return readings.stream().filter(Reading::isEvictable).min(Comparator.comparingInt(Reading::count));
            }

            @Override
            public Duration clearPeriod() {
                return Duration.ofSeconds(1);
            }
        };
    }
}
