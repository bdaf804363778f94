package io.reachbench.controller.policy;

import io.reachbench.api.CachePolicy;
import io.reachbench.api.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the slots in turn and keeps a score for every one, so the victim is the coldest of all and not of a sample. That
 * allows a smaller margin, and so a lower threshold. A score averages a key's readings, because the counts at the edge
 * of the cache are small and one reading of 0 may be chance.
 */
public final class HistoryPolicy implements CachePolicy {
    private static final int READINGS_PER_REPORT = 32;

    /** The weight of the newest reading. */
    private static final double WEIGHT = 0.75;

    /** As a count of n is uncertain by about its square root, a new key must beat a score by this many of those. */
    private static final double MARGIN_DEVIATIONS = 1;

    private static final int MIN_MARGIN = 3;

    private record Scored(Reading last, double score) {
        int toBeat() {
            return (int) (score + MIN_MARGIN + MARGIN_DEVIATIONS * Math.sqrt(score));
        }
    }

    private static final class Scores implements Chooser {
        private final @Nullable Scored[] bySlot;
        private final NavigableSet<Scored> coldestFirst = new TreeSet<>(Comparator.comparingDouble(Scored::score)
                .thenComparingInt(scored -> scored.last().slot()));
        private final List<Integer> order;
        private int next;

        Scores(int slots, RandomGenerator random) {
            bySlot = new Scored[slots];
            // A preloaded cache has its hottest keys first, and those alone would set the threshold far too high.
            order = new ArrayList<>(IntStream.range(0, slots).boxed().toList());
            Collections.shuffle(order, new Random(random.nextLong()));
        }

        @Override
        public int[] slotsToRead() {
            int[] slots = new int[Math.min(READINGS_PER_REPORT, bySlot.length)];
            Arrays.setAll(slots, i -> order.get((next + i) % bySlot.length));
            next = (next + slots.length) % bySlot.length;
            return slots;
        }

        @Override
        public Optional<Reading> victim(byte[] key, int count, List<Reading> readings) {
            readings.stream().filter(Reading::isEvictable).forEach(this::score);
            if (coldestFirst.isEmpty() || count < threshold()) {
                return Optional.empty();
            }
            Reading victim = coldestFirst.first().last();
            forget(victim.slot());
            return Optional.of(victim);
        }

        @Override
        public int threshold() {
            return coldestFirst.isEmpty() ? 0 : coldestFirst.first().toBeat();
        }

        private void score(Reading reading) {
            Scored old = bySlot[reading.slot()];
            forget(reading.slot());
            Scored scored = new Scored(
                    reading, old == null ? reading.count() : WEIGHT * reading.count() + (1 - WEIGHT) * old.score());
            bySlot[reading.slot()] = scored;
            coldestFirst.add(scored);
        }

        private void forget(int slot) {
            Scored old = bySlot[slot];
            if (old != null) {
                coldestFirst.remove(old);
                bySlot[slot] = null;
            }
        }
    }

    @Override
    public String name() {
        return "history";
    }

    @Override
    public Chooser start(Settings settings, int slots, RandomGenerator random) {
        return new Scores(slots, random);
    }
}
