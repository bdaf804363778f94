package io.reachbench.client.workload;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The approximate Zipf generator that YCSB uses, with its exponent of 0.99: Gray et al., "Quickly Generating
 * Billion-Record Synthetic Databases", SIGMOD 1994. Its normalising sum comes from the Euler-Maclaurin formula, so
 * sizing it takes constant time.
 */
final class GrayZipf {
    private static final double THETA = 0.99;
    private static final int SUMMED_TERMS = 64;
    private static final double ZETA_2 = sum(2);
    private static final double ZETA_OFFSET = sum(SUMMED_TERMS) - smoothPart(SUMMED_TERMS);

    private long items;
    private double zeta;
    private double eta;

    GrayZipf(long items) {
        resize(items);
    }

    /** The sum of k^-0.99 for k from 1 to n. */
    static double zeta(long n) {
        return n <= SUMMED_TERMS ? sum((int) n) : ZETA_OFFSET + smoothPart((double) n);
    }

    void resize(long newItems) {
        if (newItems != items) {
            items = newItems;
            zeta = zeta(newItems);
            eta = (1 - Math.pow(2.0 / newItems, 1 - THETA)) / (1 - ZETA_2 / zeta);
        }
    }

    /** A rank, from 0. */
    long next(SplittableRandom random) {
        double u = random.nextDouble();
        if (u * zeta < ZETA_2) {
            return u * zeta < 1 ? 0 : 1;
        }
        // The power is 1 / (1 - THETA) = 100, which eight multiplications give sooner than Math.pow.
        double x = eta * u - eta + 1;
        double x2 = x * x;
        double x5 = x2 * x2 * x;
        double x10 = x5 * x5;
        double x25 = x10 * x10 * x5;
        double x50 = x25 * x25;
        return Math.min(items - 1, (long) (items * x50 * x50));
    }

    private static double sum(int terms) {
        return IntStream.rangeClosed(1, terms)
                .mapToDouble(k -> Math.pow(k, -THETA))
                .sum();
    }

    private static double smoothPart(double n) {
        return Math.pow(n, -THETA) * (n / (1 - THETA) + 0.5 - THETA / (12 * n));
    }
}
