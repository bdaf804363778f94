package io.reachbench.server.engine.xindex;

/**
 * Tells that a key is not in a group's array. It hashes the keys' numbers, so building it reads no key. It never
 * changes, and needs no lock.
 */
final class BloomFilter {
    private static final int BITS_PER_KEY = 10;

    private final long[] words;
    private final int hashes;

    BloomFilter(long[] numbers, int hashes) {
        this.hashes = hashes;
        words = new long[numbers.length * BITS_PER_KEY / Long.SIZE + 1];
        for (long number : numbers) {
            long hash = mix(number);
            for (int i = 0; i < hashes; i++) {
                int bit = bit(hash, i);
                words[bit / Long.SIZE] |= 1L << bit;
            }
        }
    }

    boolean mayContain(long number) {
        long hash = mix(number);
        for (int i = 0; i < hashes; i++) {
            int bit = bit(hash, i);
            if ((words[bit / Long.SIZE] & (1L << bit)) == 0) {
                return false;
            }
        }
        return true;
    }

    /** Derives each hash from the two halves of one, and scales it to the filter without dividing. */
    private int bit(long hash, int index) {
        long derived = (hash + index * (hash >>> 32)) & 0xffff_ffffL;
        return (int) ((derived * words.length * Long.SIZE) >>> 32);
    }

    private static long mix(long number) {
        long hash = (number ^ (number >>> 32)) * 0x9e37_79b9_7f4a_7c15L;
        hash = (hash ^ (hash >>> 29)) * 0x9e37_79b9_7f4a_7c15L;
        return hash ^ (hash >>> 32);
    }
}
