package io.reachbench.protocol.rack;

/**
 * A version is the epoch above the switch's 43-bit counter, so every write of one epoch outranks all of the epochs
 * before. The counter rises by 2 for each write, which leaves room for 4 * 10^12 writes in an epoch.
 */
public final class Versions {
    public static final int MAX_EPOCH = (1 << 20) - 1;

    private static final int COUNTER_BITS = 43;

    private Versions() {}

    /** A version below every write of {@code epoch} and above every earlier one. */
    public static long startOf(int epoch) {
        return (long) epoch << COUNTER_BITS;
    }

    /** Names a snapshot across epochs. Later cuts have higher ids, and 0 is none. */
    public static long cutId(int epoch, int number) {
        return number == 0 ? 0 : (long) epoch << 32 | Integer.toUnsignedLong(number);
    }
}
