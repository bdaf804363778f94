package io.reachbench.p4.runtime;

/** The two-rate, three-colour marker of RFC 2698, colour-blind, on the cells of a meter. */
public final class Meters {
    static final int WORDS = 8;

    private static final int GREEN = 0;
    private static final int YELLOW = 1;
    private static final int RED = 2;

    // A cell is whether it has rates, the time of its last packet, and two buckets.
    private static final int CONFIGURED = 0;
    private static final int LAST_MICROS = 1;
    private static final int COMMITTED = 2;
    private static final int PEAK = 5;

    // The words of a bucket.
    private static final int RATE = 0;
    private static final int BURST = 1;
    private static final int TOKENS = 2;

    /** In packets or bytes, as the meter counts them. */
    public record Rate(double perMicrosecond, long burst) {
        public Rate {
            if (!(perMicrosecond >= 0 && perMicrosecond <= 1e6) || burst < 0 || burst > 0xffffffffL) {
                throw new IllegalArgumentException("a rate must be from 0 to 1000000, and a burst below 2^32");
            }
        }
    }

    private Meters() {}

    /** Both buckets start full. */
    static void configure(long[] cells, int index, Rate committed, Rate peak, long micros) {
        if (committed.perMicrosecond() > peak.perMicrosecond()) {
            throw new IllegalArgumentException("the committed rate is above the peak rate");
        }
        int cell = index * WORDS;
        cells[cell + CONFIGURED] = 1;
        cells[cell + LAST_MICROS] = micros;
        configure(cells, cell + COMMITTED, committed);
        configure(cells, cell + PEAK, peak);
    }

    private static void configure(long[] cells, int bucket, Rate rate) {
        cells[bucket + RATE] = Double.doubleToLongBits(rate.perMicrosecond());
        cells[bucket + BURST] = rate.burst();
        cells[bucket + TOKENS] = rate.burst();
    }

    /** A cell without rates marks everything green. */
    static int mark(long[] cells, int index, long amount, long micros) {
        int cell = index * WORDS;
        if (cells[cell + CONFIGURED] == 0) {
            return GREEN;
        }
        refill(cells, cell + COMMITTED, cells[cell + LAST_MICROS], micros);
        refill(cells, cell + PEAK, cells[cell + LAST_MICROS], micros);
        cells[cell + LAST_MICROS] = micros;
        if (!take(cells, cell + PEAK, amount)) {
            return RED;
        }
        return take(cells, cell + COMMITTED, amount) ? GREEN : YELLOW;
    }

    /** Tokens are counted from time zero, so that rounding does not add up over packets. */
    private static void refill(long[] cells, int bucket, long from, long to) {
        double rate = Double.longBitsToDouble(cells[bucket + RATE]);
        long earned = (long) (rate * (double) to) - (long) (rate * (double) from);
        cells[bucket + TOKENS] = Math.min(cells[bucket + BURST], cells[bucket + TOKENS] + earned);
    }

    private static boolean take(long[] cells, int bucket, long amount) {
        boolean enough = cells[bucket + TOKENS] >= amount;
        cells[bucket + TOKENS] -= enough ? amount : 0;
        return enough;
    }
}
