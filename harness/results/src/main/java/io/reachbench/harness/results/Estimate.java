package io.reachbench.harness.results;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The median of some repeats, with a confidence interval of at least 95% for the true median. The interval lies between
 * two of the ordered values, so it assumes only that the repeats are independent. It takes {@link #MIN_REPEATS}; with
 * fewer, even the whole range is not that sure, and {@code low} and {@code high} are null.
 */
public record Estimate(
        double median, @Nullable Double low, @Nullable Double high, double min, double max) {
    public static final int MIN_REPEATS = 6;

    private static final double EACH_TAIL = 0.025;

    /** Takes at least one value. */
    public static Estimate of(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        int n = sorted.length;
        // The true median lies below the k-th value if fewer than k values fell below it: a binomial tail.
        int k = 0;
        double exactly = Math.pow(0.5, n);
        for (double tail = exactly; tail <= EACH_TAIL; tail += exactly) {
            exactly = exactly * (n - k) / (k + 1);
            k++;
        }
        return new Estimate(
                (sorted[(n - 1) / 2] + sorted[n / 2]) / 2,
                k == 0 ? null : Double.valueOf(sorted[k - 1]),
                k == 0 ? null : Double.valueOf(sorted[n - k]),
                sorted[0],
                sorted[n - 1]);
    }
}
