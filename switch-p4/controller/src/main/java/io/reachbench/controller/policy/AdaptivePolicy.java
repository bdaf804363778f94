package io.reachbench.controller.policy;

import io.reachbench.api.CachePolicy;
import io.reachbench.api.Settings;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * For each report it reads a few random slots, and the new key replaces the coldest of the recent readings if it is
 * clearly hotter. Remembering readings finds far colder victims than a fresh few would, at the same cost in packets.
 *
 * <p>The readings also set a threshold for new keys, so that the switch does not report keys that would only be turned
 * down.
 */
public final class AdaptivePolicy implements CachePolicy {
    private static final int READINGS_PER_REPORT = 4;
    private static final int REMEMBERED = 64;

    /** The threshold follows the third coldest of 64 readings. The very coldest is too often an outlier. */
    private static final int READINGS_PER_OUTLIER = 32;

    /** A count of n is uncertain by about its square root. Without a margin, equally hot keys keep trading places. */
    private static final double MARGIN_DEVIATIONS = 2.5;

    private static final int MIN_MARGIN = 2;

    @Override
    public String name() {
        return "adaptive";
    }

    @Override
    public Chooser start(Settings settings, int slots, RandomGenerator random) {
        return new Chooser() {
            private final Deque<Reading> recent = new ArrayDeque<>();
            private int threshold;

            @Override
            public int[] slotsToRead() {
                return random.ints(READINGS_PER_REPORT, 0, slots).toArray();
            }

            @Override
            public Optional<Reading> victim(byte[] key, int count, List<Reading> readings) {
                readings.forEach(this::remember);
                // Readings of keys since evicted count too, or each eviction would raise the threshold.
                threshold = clearlyAbove(recent.stream()
                        .mapToInt(Reading::count)
                        .sorted()
                        .skip(recent.size() / READINGS_PER_OUTLIER)
                        .findFirst()
                        .orElse(0));
                return recent.stream()
                        .filter(Reading::isEvictable)
                        .min(Comparator.comparingInt(Reading::count))
                        .filter(coldest -> count >= Math.max(threshold, clearlyAbove(coldest.count())));
            }

            @Override
            public int threshold() {
                return threshold;
            }

            private void remember(Reading reading) {
                recent.removeIf(old -> old.slot() == reading.slot());
                recent.add(reading);
                if (recent.size() > REMEMBERED) {
                    recent.remove();
                }
            }
        };
    }

    private static int clearlyAbove(int count) {
        return count + MIN_MARGIN + (int) (MARGIN_DEVIATIONS * Math.sqrt(count));
    }
}
