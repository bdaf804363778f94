package io.reachbench.harness.analysis;

import java.util.Arrays;

/**
 * Counts the hits of LRU and of Belady's optimum at several sizes. Both start empty and admit every missed key.
 *
 * <p>Requests are taken in blocks. Each block starts with the most recent keys of the last, in order and not counted
 * again. That is all LRU needs. The optimum may keep a key for longer, so it is an estimate once one has been forgotten.
 */
final class HitCurves {
    private static final int POSITION_BITS = 23;
    private static final int NONE = -1;
    private static final int BATCH = 64;

    private final int[] sizes;
    private final int carriedAtMost;
    private final long[] keys;
    /** By position, that of the same key's request before and after. */
    private final int[] previous;

    private final int[] next;
    /** A hash table of each key's last position, plus one, below more bits of the key. */
    private final int[] lastPositions;

    private final SlotTimes slots;
    /** For each size, when each slot of the optimum is free again. Its last slot passes the missed keys through. */
    private final int[][] freeFrom;

    private final long[] lruHits;
    private final long[] optimalHits;
    private int carried;
    private int length;
    private boolean forgot;

    /** Keeps the loads that make the cache misses of a batch overlap. */
    long touched;

    /** @param carriedAtMost at least the largest size; with {@code block}, below 2^23 */
    HitCurves(int[] sizes, int block, int carriedAtMost) {
        this.sizes = sizes;
        this.carriedAtMost = carriedAtMost;
        keys = new long[block + carriedAtMost];
        previous = new int[keys.length];
        next = new int[keys.length];
        lastPositions = new int[Integer.highestOneBit(keys.length + keys.length / 4) * 2];
        slots = new SlotTimes(keys.length);
        freeFrom = Arrays.stream(sizes).mapToObj(size -> new int[size - 1]).toArray(int[][]::new);
        lruHits = new long[sizes.length];
        optimalHits = new long[sizes.length];
    }

    /** Takes a well-mixed digest of the key. */
    void add(long key) {
        if (length == keys.length) {
            count();
            carry();
        }
        keys[length++] = key;
    }

    /** Call it once, after the last request. */
    void finish() {
        count();
    }

    long lruHits(int size) {
        return lruHits[size];
    }

    long optimalHits(int size) {
        return optimalHits[size];
    }

    boolean isExact() {
        return !forgot;
    }

    private void count() {
        link();
        for (int i = 0; i < sizes.length; i++) {
            lruHits[i] += lru(sizes[i]);
            optimalHits[i] += optimal(freeFrom[i]);
        }
    }

    private void link() {
        Arrays.fill(lastPositions, 0);
        Arrays.fill(next, 0, length, Integer.MAX_VALUE);
        int mask = lastPositions.length - 1;
        for (int now = 0; now < length; now++) {
            if (now % BATCH == 0) {
                for (int ahead = now; ahead < Math.min(length, now + BATCH); ahead++) {
                    touched += lastPositions[(int) keys[ahead] & mask];
                }
            }
            long key = keys[now];
            int tag = (int) (key >>> Integer.SIZE) << POSITION_BITS;
            int at = (int) key & mask;
            while (lastPositions[at] != 0
                    && ((lastPositions[at] ^ tag) >>> POSITION_BITS != 0
                            || keys[(lastPositions[at] ^ tag) - 1] != key)) {
                at = (at + 1) & mask;
            }
            previous[now] = lastPositions[at] == 0 ? NONE : (lastPositions[at] ^ tag) - 1;
            lastPositions[at] = tag | (now + 1);
            if (previous[now] != NONE) {
                next[previous[now]] = now;
            }
        }
    }

    /** The cache holds just the keys whose last requests are at or after one position. */
    private long lru(int size) {
        int oldest = Math.max(0, carried - size);
        int held = carried - oldest;
        long hits = 0;
        for (int now = carried; now < length; now++) {
            if (previous[now] >= oldest) {
                hits++;
            } else if (held < size) {
                held++;
            } else {
                while (next[oldest] < now) {
                    oldest++;
                }
                oldest++;
            }
        }
        return hits;
    }

    /**
     * A hit needs a slot for the requests between two of its key. Taking those intervals as they end, each in the slot that
     * became free last before it began, fits as many as can be.
     */
    private long optimal(int[] free) {
        slots.fill(free);
        long hits = 0;
        for (int from = carried; from < length; from += BATCH) {
            // The requests that no slot can serve are left out first, since a branch on each would often be
            // mispredicted.
            long candidates = 0;
            int lowest = slots.lowest();
            for (int i = 0; i < Math.min(BATCH, length - from); i++) {
                int before = previous[from + i];
                candidates |=
                        (long) (~(before | (before - Math.min(lowest, from + i - 1))) >>> (Integer.SIZE - 1)) << i;
            }
            for (; candidates != 0; candidates &= candidates - 1) {
                int now = from + Long.numberOfTrailingZeros(candidates);
                hits += previous[now] == now - 1 || slots.move(previous[now], now - 1) ? 1 : 0;
            }
        }
        slots.drain(free);
        return hits;
    }

    private void carry() {
        int first = length;
        carried = 0;
        while (first > 0 && carried < carriedAtMost) {
            carried += next[--first] == Integer.MAX_VALUE ? 1 : 0;
        }
        int kept = 0;
        for (int position = 0; position < length; position++) {
            // This array now maps a position to that of the first key that is kept from there on.
            previous[position] = kept;
            if (next[position] == Integer.MAX_VALUE && position >= first) {
                keys[kept++] = keys[position];
            } else if (next[position] == Integer.MAX_VALUE) {
                forgot = true;
            }
        }
        for (int[] free : freeFrom) {
            Arrays.setAll(free, slot -> previous[free[slot]]);
        }
        length = carried;
    }
}
