package io.reachbench.harness.report.diff;

import java.util.Arrays;

/**
 * By what factor one sample lies above another: the median of the ratios of all pairs (Hodges and Lehmann), with the
 * interval that the Mann-Whitney test does not reject at 5%. It assumes only that the repeats are independent, and
 * that a change scales them all alike.
 *
 * @param low and {@code high} equal the factor if the samples are too small for an interval: it takes four of each
 */
record Shift(double factor, double low, double high, boolean hasInterval) {
    private static final double EACH_TAIL = 0.025;
    private static final double NORMAL_QUANTILE = 1.959964;

    /** With more pairs, the normal approximation is as good. */
    private static final int MAX_EXACT_PAIRS = 400;

    /** Takes at least one positive value of each. */
    static Shift of(double[] from, double[] to) {
        double[] ratios = Arrays.stream(from)
                .flatMap(old -> Arrays.stream(to).map(value -> value / old))
                .sorted()
                .toArray();
        int pairs = ratios.length;
        double factor = Math.sqrt(ratios[(pairs - 1) / 2] * ratios[pairs / 2]);
        // One lone run says nothing of how its own side varies, however many the other side has.
        int rank = Math.min(from.length, to.length) < 3 ? 0 : rankOfLow(from.length, to.length);
        return rank == 0
                ? new Shift(factor, factor, factor, false)
                : new Shift(factor, ratios[rank - 1], ratios[pairs - rank], true);
    }

    Shift times(double other) {
        return new Shift(other * factor, other * low, other * high, hasInterval);
    }

    /** For a figure that is better when it is lower. */
    Shift inverse() {
        return new Shift(1 / factor, 1 / high, 1 / low, hasInterval);
    }

    /** The number of values of U, from 0 on, whose chances add up to no more than a tail. */
    static int rankOfLow(int n, int m) {
        int pairs = n * m;
        if (pairs > MAX_EXACT_PAIRS) {
            return (int) Math.floor(pairs / 2.0 + 0.5 - NORMAL_QUANTILE * Math.sqrt(pairs * (n + m + 1) / 12.0));
        }
        // The orders that give each U are the coefficients of a Gaussian binomial.
        long[] orders = new long[pairs + 1];
        orders[0] = 1;
        for (int i = 1; i <= n; i++) {
            for (int u = pairs; u >= m + i; u--) {
                orders[u] -= orders[u - m - i];
            }
            for (int u = i; u <= pairs; u++) {
                orders[u] += orders[u - i];
            }
        }
        double allowed = EACH_TAIL * (double) Arrays.stream(orders).sum();
        int rank = 0;
        for (long tail = orders[0]; (double) tail <= allowed; tail += orders[rank]) {
            rank++;
        }
        return rank;
    }
}
