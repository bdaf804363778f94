package io.reachbench.harness.analysis;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Counts of requests by key, in a table of fixed size. Its owner removes keys when it is full. */
final class KeyCounts {
    // The words of an entry. A free one has no requests.
    private static final int KEY = 0;
    private static final int REQUESTS = 1;
    private static final int READS = 2;
    private static final int WRITES = 3;
    private static final int WORDS = 4;

    /** The server's number is kept above the count of writes. */
    private static final int SERVER_SHIFT = 44;

    private final long[] words;
    private final int mask;
    private int size;

    /** What a slot could do for a request. */
    enum Use {
        NONE,
        READ,
        WRITE
    }

    /** {@code places} is a power of two, of which three quarters are used. */
    KeyCounts(int places) {
        words = new long[places * WORDS];
        mask = places - 1;
    }

    void add(long key, Use use, int server) {
        int at = placeOf(key) * WORDS;
        if (words[at + REQUESTS]++ == 0) {
            words[at + KEY] = key;
            words[at + WRITES] = (long) server << SERVER_SHIFT;
            size++;
        }
        words[at + READS] += use == Use.READ ? 1 : 0;
        words[at + WRITES] += use == Use.WRITE ? 1 : 0;
    }

    /** Reads the cache lines from a key's place on, so that the misses of several keys overlap. The result means nothing. */
    long touch(long key) {
        int place = (int) key;
        return requests(place & mask) + requests((place + 2) & mask) + requests((place + 4) & mask);
    }

    /** For a key that is not held, a free place, whose counts are 0. */
    int placeOf(long key) {
        int place = (int) key & mask;
        while (requests(place) != 0 && key(place) != key) {
            place = (place + 1) & mask;
        }
        return place;
    }

    boolean isFull() {
        return size >= (mask + 1) / 4 * 3;
    }

    int size() {
        return size;
    }

    /** The places that are in use. */
    IntStream places() {
        return IntStream.rangeClosed(0, mask).filter(place -> requests(place) != 0);
    }

    long key(int place) {
        return words[place * WORDS + KEY];
    }

    long requests(int place) {
        return words[place * WORDS + REQUESTS];
    }

    /** Those that a slot could have answered. */
    long reads(int place) {
        return words[place * WORDS + READS];
    }

    /** Those that a slot could have absorbed. */
    long writes(int place) {
        return words[place * WORDS + WRITES] & ((1L << SERVER_SHIFT) - 1);
    }

    int server(int place) {
        return (int) (words[place * WORDS + WRITES] >>> SERVER_SHIFT);
    }

    /** Goes round from a free place, so that each key that stays can move back towards its own. */
    void removeIf(IntPredicate removed) {
        int start = 0;
        while (requests(start) != 0) {
            start++;
        }
        long[] entry = new long[WORDS];
        for (int step = 1; step <= mask; step++) {
            int place = (start + step) & mask;
            if (requests(place) != 0) {
                boolean stays = !removed.test(place);
                System.arraycopy(words, place * WORDS, entry, 0, WORDS);
                Arrays.fill(words, place * WORDS, (place + 1) * WORDS, 0);
                if (stays) {
                    System.arraycopy(entry, 0, words, placeOf(entry[KEY]) * WORDS, WORDS);
                } else {
                    size--;
                }
            }
        }
    }

    /** The places of up to so many keys with the highest scores above 0, the highest first. */
    int[] top(int limit, IntToLongFunction score) {
        int placeBits = Integer.bitCount(mask);
        return places().filter(place -> score.applyAsLong(place) > 0)
                .mapToLong(place -> (-score.applyAsLong(place) << placeBits) | place)
                .sorted()
                .limit(limit)
                .mapToInt(ranked -> (int) ranked & mask)
                .toArray();
    }
}
