package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What an entry asks of the packed key: that it equals a value under a mask, and that its range fields are in bounds. */
final class Rule {
    final long[] mask;
    final long[] value;
    /** The lowest wins. */
    final int rank;

    /** Three numbers as wide as the key for each range field: its bits, and its bounds. */
    private final long[] ranges;

    private final long unmasked;

    /** A field, once masked, lies between two bounds. */
    private record Bounds(BigInteger mask, BigInteger low, BigInteger high) {}

    Rule(TableSpec table, List<Match> key, int priority) {
        if (key.size() != table.keys().size()) {
            throw new IllegalArgumentException("the key has " + table.keys().size() + " fields, not " + key.size());
        }
        BigInteger kept = BigInteger.ZERO;
        BigInteger wanted = BigInteger.ZERO;
        List<BigInteger> bounded = new ArrayList<>();
        boolean prioritized = false;
        for (int i = 0; i < key.size(); i++) {
            TableSpec.Key field = table.keys().get(i);
            Bounds bounds = bounds(field, key.get(i));
            int shift = table.shift(i);
            if (field.kind() == TableSpec.Kind.RANGE) {
                Stream.of(bounds.mask(), bounds.low(), bounds.high())
                        .forEach(bits -> bounded.add(bits.shiftLeft(shift)));
            } else {
                kept = kept.or(bounds.mask().shiftLeft(shift));
                wanted = wanted.or(bounds.low().and(bounds.mask()).shiftLeft(shift));
            }
            prioritized |= field.kind() != TableSpec.Kind.EXACT && field.kind() != TableSpec.Kind.LPM;
        }
        int width = table.keyBits();
        mask = words(List.of(kept), width);
        value = words(List.of(wanted), width);
        ranges = words(bounded, width);
        unmasked = Arithmetic.ones(width).andNot(kept).longValue();
        rank = prioritized ? priority : -kept.bitCount();
    }

    private static long[] words(List<BigInteger> numbers, int width) {
        long[] words = new long[numbers.size() * Arithmetic.words(width)];
        for (int i = 0; i < numbers.size(); i++) {
            Arithmetic.store(numbers.get(i), words, i * Arithmetic.words(width), width);
        }
        return words;
    }

    private static Bounds bounds(TableSpec.Key field, Match match) {
        int width = field.width();
        BigInteger all = Arithmetic.ones(width);
        Bounds bounds;
        if (match instanceof Match.Exact exact) {
            bounds = new Bounds(all, exact.value(), exact.value());
        } else if (match instanceof Match.Range range && field.kind() == TableSpec.Kind.RANGE) {
            if (range.low().compareTo(range.high()) > 0) {
                throw new IllegalArgumentException("the range " + range.low() + ".." + range.high() + " is empty");
            }
            bounds = new Bounds(all, range.low(), range.high());
        } else if (match instanceof Match.Lpm lpm && field.kind() == TableSpec.Kind.LPM) {
            if (lpm.prefixLength() < 0 || lpm.prefixLength() > width) {
                throw new IllegalArgumentException(
                        field.name() + " has " + width + " bits, so no prefix of " + lpm.prefixLength());
            }
            bounds = new Bounds(all.xor(all.shiftRight(lpm.prefixLength())), lpm.value(), lpm.value());
        } else if (match instanceof Match.Ternary ternary && takesMask(field, ternary.mask())) {
            bounds = new Bounds(ternary.mask(), ternary.value(), ternary.value());
        } else {
            throw new IllegalArgumentException(match + " does not suit the " + field.kind() + " field " + field.name());
        }
        return new Bounds(
                fitting(bounds.mask(), width, field.name()),
                fitting(bounds.low(), width, field.name()),
                fitting(bounds.high(), width, field.name()));
    }

    private static boolean takesMask(TableSpec.Key field, BigInteger mask) {
        return field.kind() == TableSpec.Kind.TERNARY
                || (field.kind() == TableSpec.Kind.OPTIONAL
                        && (mask.signum() == 0 || mask.equals(Arithmetic.ones(field.width()))));
    }

    static BigInteger fitting(BigInteger value, int width, String name) {
        if (value.signum() < 0 || value.bitLength() > width) {
            throw new IllegalArgumentException(value + " does not fit the " + width + " unsigned bits of " + name);
        }
        return value;
    }

    /** The lowest key that matches, in a table of {@link IntervalIndex}. */
    long first() {
        return value[0] | (ranges.length == 0 ? 0 : ranges[1]);
    }

    /** The highest. */
    long last() {
        return value[0] | (ranges.length == 0 ? unmasked : ranges[2]);
    }

    boolean rangesHold(long[] memory, int address) {
        int words = mask.length;
        for (int field = 0; field < ranges.length; field += 3 * words) {
            if (compare(memory, address, field, field + words) < 0
                    || compare(memory, address, field, field + 2 * words) > 0) {
                return false;
            }
        }
        return true;
    }

    private int compare(long[] memory, int address, int field, int bound) {
        for (int i = mask.length - 1; i >= 0; i--) {
            long word = memory[address + i] & ranges[field + i];
            if (word != ranges[bound + i]) {
                return Long.compareUnsigned(word, ranges[bound + i]);
            }
        }
        return 0;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Rule rule
                && rank == rule.rank
                && Arrays.equals(mask, rule.mask)
                && Arrays.equals(value, rule.value)
                && Arrays.equals(ranges, rule.ranges);
    }

    @Override
    public int hashCode() {
        return (int) Long.reverse(HashIndex.hash(value, 0, value.length) + HashIndex.hash(ranges, 0, ranges.length))
                + rank;
    }
}
