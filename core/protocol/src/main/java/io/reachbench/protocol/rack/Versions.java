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

    /** Whether a field update made this version. Later updates keep it, so only a revision tells their results apart. */
    public static boolean isMerged(long version) {
        return (version & 1) == 1;
    }

    /** Names the time from one cut, or from the start of an epoch, to the next cut. It equals a cut's {@link #cutId}. */
    public static long periodId(int epoch, int lastCut) {
        return (long) epoch << 32 | Integer.toUnsignedLong(lastCut);
    }

    /** Names a snapshot across epochs. Later cuts have higher ids, and 0 is none. */
    public static long cutId(int epoch, int number) {
        return number == 0 ? 0 : periodId(epoch, number);
    }
}
