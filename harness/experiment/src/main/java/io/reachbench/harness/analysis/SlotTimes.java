package io.reachbench.harness.analysis;

import java.util.BitSet;

/** A multiset of positions, in which the greatest up to a bound is found in a few steps. */
final class SlotTimes {
    /** How many more times than once a position is there. That is rare, so a bit says whether to look. */
    private final int[] counts;

    private final long[] repeated;
    private final long[] present;
    /** The bit after the last word is always set, or each {@code clear} would search for the highest that is. */
    private final BitSet wordsInUse = new BitSet();

    private int lowest;

    SlotTimes(int positions) {
        counts = new int[positions];
        present = new long[positions / Long.SIZE + 1];
        repeated = new long[present.length];
        wordsInUse.set(present.length);
    }

    /** It must be empty. */
    void fill(int[] positions) {
        lowest = Integer.MAX_VALUE;
        for (int position : positions) {
            add(position);
            lowest = Math.min(lowest, position);
        }
    }

    /** It never falls. */
    int lowest() {
        return lowest;
    }

    /** Replaces the greatest that is at most {@code bound} by one above that. Returns false if there is none. */
    boolean move(int bound, int to) {
        if (bound < lowest) {
            return false;
        }
        int word = bound / Long.SIZE;
        long bits = present[word] & (-1L >>> (Long.SIZE - 1 - bound % Long.SIZE));
        if (bits == 0) {
            word = wordsInUse.previousSetBit(word - 1);
            bits = present[word];
        }
        add(to);
        remove(word * Long.SIZE + Long.SIZE - 1 - Long.numberOfLeadingZeros(bits));
        return true;
    }

    /** Empties it into an array of its size. */
    void drain(int[] positions) {
        for (int i = 0; i < positions.length; i++) {
            positions[i] = lowest;
            remove(lowest);
        }
    }

    private void add(int position) {
        int word = position / Long.SIZE;
        if (present[word] == 0) {
            wordsInUse.set(word);
        } else if ((present[word] & 1L << position) != 0) {
            repeated[word] |= 1L << position;
            counts[position]++;
        }
        present[word] |= 1L << position;
    }

    private void remove(int position) {
        int word = position / Long.SIZE;
        if ((repeated[word] & 1L << position) != 0) {
            repeated[word] ^= --counts[position] == 0 ? 1L << position : 0;
            return;
        }
        present[word] &= ~(1L << position);
        if (present[word] == 0) {
            wordsInUse.clear(word);
        }
        if (position == lowest) {
            int first = wordsInUse.nextSetBit(word);
            lowest = first == present.length
                    ? Integer.MAX_VALUE
                    : first * Long.SIZE + Long.numberOfTrailingZeros(present[first]);
        }
    }
}
