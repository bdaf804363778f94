package io.reachbench.server.engine.xindex;

import java.util.Arrays;

/**
 * Turns keys into the numbers that models are fitted to. It skips a common prefix and reads the bytes after it as
 * digits, in a base just wide enough for the bytes that occur. Decimal keys so come out evenly spread, where base 256
 * would leave a gap after every tenth value.
 *
 * <p>Any key has a number, and a greater key never has a smaller one. Different keys may share one.
 */
final class Projection {
    /** Gives every key the same number. */
    static final Projection NONE = new Projection(new byte[0], 0, 0);

    private static final long RANGE = 1L << 62;

    /** Bytes further from the prefix hardly move a key's position, so they may not widen the base. */
    private static final int SAMPLED_BYTES = 8;

    private final byte[] prefix;
    private final int lowest;
    private final int base;
    private final long[] weights;

    private Projection(byte[] prefix, int lowest, int highest) {
        this.prefix = prefix;
        this.lowest = lowest;
        base = highest - lowest + 1;
        int digits = 0;
        for (long room = RANGE; base > 1 && room >= base; room /= base) {
            digits++;
        }
        weights = new long[digits];
        for (int i = digits - 1; i >= 0; i--) {
            weights[i] = i == digits - 1 ? 1 : weights[i + 1] * base;
        }
    }

    /** One that suits these cells, which are in key order. */
    static Projection learn(Cell[] cells) {
        if (cells.length < 2) {
            return NONE;
        }
        int shared = cells[0].commonPrefix(cells[cells.length - 1]);
        int lowest = 0xff;
        int highest = 0;
        for (Cell cell : cells) {
            byte[] key = cell.key();
            for (int i = shared; i < Math.min(cell.keyLength(), shared + SAMPLED_BYTES); i++) {
                lowest = Math.min(lowest, key[i] & 0xff);
                highest = Math.max(highest, key[i] & 0xff);
            }
        }
        return new Projection(Arrays.copyOf(cells[0].key(), shared), lowest, highest);
    }

    long of(Cell cell) {
        return of(cell.key(), cell.keyLength());
    }

    long of(byte[] key, int length) {
        int start = prefix.length;
        int order = Arrays.compareUnsigned(key, 0, Math.min(length, start), prefix, 0, start);
        if (order != 0) {
            return order < 0 ? -1 : RANGE;
        }
        long number = 0;
        int digits = Math.min(weights.length, length - start);
        for (int i = 0; i < digits; i++) {
            int digit = (key[start + i] & 0xff) - lowest;
            if (digit < 0 || digit >= base) {
                // A byte outside the alphabet counts as the least or the greatest way to go on from here.
                return digit < 0 ? number : number + base * weights[i] - 1;
            }
            number += digit * weights[i];
        }
        return number;
    }

    boolean isSameAs(Projection other) {
        return lowest == other.lowest && base == other.base && Arrays.equals(prefix, other.prefix);
    }
}
