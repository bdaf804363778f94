package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** An entry's key in the one form that covers every match kind: each field, once masked, lies between two bounds. */
final class Rule {
    final long[] mask;
    final long[] low;
    final long[] high;
    /** The lowest wins. */
    final int rank;

    Rule(TableSpec table, int keyWords, List<Match> key, int priority) {
        if (key.size() != table.keys().size()) {
            throw new IllegalArgumentException("the key has " + table.keys().size() + " fields, not " + key.size());
        }
        mask = new long[keyWords];
        low = new long[keyWords];
        high = new long[keyWords];
        boolean prioritized = false;
        int prefixBits = 0;
        int at = 0;
        for (int i = 0; i < key.size(); i++) {
            TableSpec.Key field = table.keys().get(i);
            prefixBits += set(at, field, key.get(i));
            prioritized |= field.kind() != TableSpec.Kind.EXACT && field.kind() != TableSpec.Kind.LPM;
            at += Arithmetic.words(field.width());
        }
        rank = prioritized ? priority : -prefixBits;
    }

    /** Returns the number of bits that the field's mask keeps. */
    private int set(int at, TableSpec.Key field, Match match) {
        int width = field.width();
        BigInteger all = Arithmetic.ones(width);
        BigInteger kept = all;
        BigInteger from;
        BigInteger to;
        if (match instanceof Match.Exact exact) {
            from = to = exact.value();
        } else if (match instanceof Match.Range range && field.kind() == TableSpec.Kind.RANGE) {
            from = range.low();
            to = range.high();
            if (from.compareTo(to) > 0) {
                throw new IllegalArgumentException("the range " + from + ".." + to + " is empty");
            }
        } else if (match instanceof Match.Lpm lpm && field.kind() == TableSpec.Kind.LPM) {
            if (lpm.prefixLength() < 0 || lpm.prefixLength() > width) {
                throw new IllegalArgumentException(
                        field.name() + " has " + width + " bits, so no prefix of " + lpm.prefixLength());
            }
            from = to = lpm.value();
            kept = all.xor(all.shiftRight(lpm.prefixLength()));
        } else if (match instanceof Match.Ternary ternary && takesMask(field, ternary.mask())) {
            from = to = ternary.value();
            kept = ternary.mask();
        } else {
            throw new IllegalArgumentException(match + " does not suit the " + field.kind() + " field " + field.name());
        }
        Arithmetic.store(fitting(kept, width, field.name()), mask, at, width);
        Arithmetic.store(fitting(from, width, field.name()).and(kept), low, at, width);
        Arithmetic.store(fitting(to, width, field.name()).and(kept), high, at, width);
        return kept.bitCount();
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

    /** Whether the field in words {@code from} to {@code to} of the key matches. */
    boolean matches(long[] memory, int keyAddress, int from, int to) {
        return compare(memory, keyAddress, from, to, low) >= 0 && compare(memory, keyAddress, from, to, high) <= 0;
    }

    private int compare(long[] memory, int keyAddress, int from, int to, long[] bound) {
        for (int i = to - 1; i >= from; i--) {
            long word = memory[keyAddress + i] & mask[i];
            if (word != bound[i]) {
                return Long.compareUnsigned(word, bound[i]);
            }
        }
        return 0;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Rule rule
                && rank == rule.rank
                && Arrays.equals(mask, rule.mask)
                && Arrays.equals(low, rule.low)
                && Arrays.equals(high, rule.high);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * Arrays.hashCode(low) + Arrays.hashCode(mask)) + rank;
    }
}
