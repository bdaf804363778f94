package io.reachbench.p4.runtime;

import java.math.BigInteger;

/** P4's integer operations: exactly, for constants and values wider than a word, and two that have no JVM opcode. */
public final class Arithmetic {
    private static final Operator[] OPERATORS = Operator.values();

    public enum Operator {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        SATURATING_ADD,
        SATURATING_SUBTRACT,
        AND,
        OR,
        XOR,
        SHIFT_LEFT,
        SHIFT_RIGHT,
        LESS
    }

    private Arithmetic() {}

    public static int words(int width) {
        return Math.max(1, (width + 63) / 64);
    }

    public static BigInteger ones(int width) {
        return BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
    }

    /** The number that the low bits of a value stand for in a type. */
    public static BigInteger wrap(BigInteger value, int width, boolean signed) {
        BigInteger bits = value.and(ones(width));
        return signed && bits.testBit(width - 1) ? bits.subtract(BigInteger.ONE.shiftLeft(width)) : bits;
    }

    /** The result before wrapping. The type matters only to the saturating operators. */
    public static BigInteger exact(Operator operator, BigInteger a, BigInteger b, int width, boolean signed) {
        return switch (operator) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b);
            case REMAINDER -> a.remainder(b);
            case SATURATING_ADD -> clamp(a.add(b), width, signed);
            case SATURATING_SUBTRACT -> clamp(a.subtract(b), width, signed);
            case AND -> a.and(b);
            case OR -> a.or(b);
            case XOR -> a.xor(b);
            case SHIFT_LEFT -> a.shiftLeft(b.intValueExact());
            case SHIFT_RIGHT -> a.shiftRight(b.intValueExact());
            case LESS -> a.compareTo(b) < 0 ? BigInteger.ONE : BigInteger.ZERO;
        };
    }

    private static BigInteger clamp(BigInteger value, int width, boolean signed) {
        BigInteger max = ones(signed ? width - 1 : width);
        return value.min(max).max(signed ? max.not() : BigInteger.ZERO);
    }

    /** Applies an operator to two values in memory. This is the one path that allocates. */
    public static void wide(long[] memory, int operator, int result, int left, int right, int width, boolean signed) {
        BigInteger a = wrap(load(memory, left, width), width, signed);
        BigInteger b = wrap(load(memory, right, width), width, signed);
        store(wrap(exact(OPERATORS[operator], a, b, width, signed), width, false), memory, result, width);
    }

    static BigInteger load(long[] memory, int address, int width) {
        BigInteger value = BigInteger.ZERO;
        for (int i = words(width) - 1; i >= 0; i--) {
            value = value.shiftLeft(64).or(wrap(BigInteger.valueOf(memory[address + i]), 64, false));
        }
        return value;
    }

    static void store(BigInteger value, long[] memory, int address, int width) {
        for (int i = 0; i < words(width); i++) {
            memory[address + i] = value.shiftRight(64 * i).longValue();
        }
    }

    // Both move their operands to the top of the word, where the type overflows exactly when a long does.

    public static long saturatingAdd(long left, long right, int width, boolean signed) {
        long a = left << (64 - width);
        long b = right << (64 - width);
        long sum = a + b;
        if (signed ? ((a ^ sum) & (b ^ sum)) < 0 : Long.compareUnsigned(sum, a) < 0) {
            sum = signed ? (a >> 63) ^ Long.MAX_VALUE : -1;
        }
        return sum >>> (64 - width);
    }

    public static long saturatingSubtract(long left, long right, int width, boolean signed) {
        long a = left << (64 - width);
        long b = right << (64 - width);
        long difference = a - b;
        if (signed ? ((a ^ b) & (a ^ difference)) < 0 : Long.compareUnsigned(a, b) < 0) {
            difference = signed ? (a >> 63) ^ Long.MAX_VALUE : 0;
        }
        return difference >>> (64 - width);
    }
}
