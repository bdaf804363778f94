package io.reachbench.harness.analysis;

import java.util.SplittableRandom;

/** The counts of the hottest keys, and of an even sample of all keys. Both hold every key until there are too many. */
final class KeyStatistics {
    private static final int BATCH = 32;
    private static final int SMALL_COUNTS = 1 << 16;

    final KeyCounts hottest;

    private final KeyCounts sample;
    private final long[] keys = new long[BATCH];
    private final KeyCounts.Use[] uses = new KeyCounts.Use[BATCH];
    private final int[] servers = new int[BATCH];
    private final SplittableRandom ties = new SplittableRandom(0);
    private int waiting;
    /** A key is in the sample if its digest starts with so many zeros. */
    private int sampleBits;

    private boolean removed;

    /** Keeps the loads of {@link KeyCounts#touch}. */
    long touched;

    KeyStatistics(int places) {
        hottest = new KeyCounts(places);
        sample = new KeyCounts(places / 8);
    }

    void add(long key, KeyCounts.Use use, int server) {
        keys[waiting] = key;
        uses[waiting] = use;
        servers[waiting++] = server;
        if (waiting == BATCH) {
            flush();
        }
    }

    /** Call it after the last request too. */
    void flush() {
        for (int i = 0; i < waiting; i++) {
            touched += hottest.touch(keys[i]);
        }
        for (int i = 0; i < waiting; i++) {
            if (hottest.isFull()) {
                removeColdest();
            }
            hottest.add(keys[i], uses[i], servers[i]);
            if (sample.isFull()) {
                sampleBits++;
                sample.removeIf(place -> !isSampled(sample.key(place)));
            }
            if (isSampled(keys[i])) {
                sample.add(keys[i], uses[i], servers[i]);
            }
        }
        waiting = 0;
    }

    private boolean isSampled(long key) {
        return Long.numberOfLeadingZeros(key) >= sampleBits;
    }

    /** Removes half of the keys. Among those of the middle count, chance decides. */
    private void removeColdest() {
        removed = true;
        int[] keysWithCount = new int[SMALL_COUNTS];
        hottest.places().forEach(place -> keysWithCount[(int) Math.min(hottest.requests(place), SMALL_COUNTS - 1)]++);
        int left = hottest.size() / 2;
        int count = 0;
        while (left > keysWithCount[count]) {
            left -= keysWithCount[count++];
        }
        int middle = count;
        double share = (double) left / keysWithCount[middle];
        hottest.removeIf(place -> hottest.requests(place) < middle
                || (Math.min(hottest.requests(place), SMALL_COUNTS - 1) == middle && ties.nextDouble() < share));
    }

    boolean isExact() {
        return !removed;
    }

    long distinct() {
        return removed ? (long) sample.size() << sampleBits : hottest.size();
    }

    /** The share of the keys that are requested once. */
    double oneHitShare() {
        KeyCounts counts = removed ? sample : hottest;
        return (double) counts.places()
                        .filter(place -> counts.requests(place) == 1)
                        .count()
                / Math.max(1, counts.size());
    }
}
