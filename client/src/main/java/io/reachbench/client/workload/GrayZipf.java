package io.reachbench.client.workload;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The approximate Zipf generator that YCSB uses, by default with its exponent of 0.99: Gray et al., "Quickly Generating
 * Billion-Record Synthetic Databases", SIGMOD 1994. Its normalising sum comes from the Euler-Maclaurin formula, so
 * sizing it takes constant time.
 */
final class GrayZipf {
    static final double YCSB_THETA = 0.99;
    private static final int SUMMED_TERMS = 64;

    /** The formulas divide by 1 - theta, so an exponent of 1 is taken as this much less. */
    private static final double NEAR_ONE = 1e-6;

    private final double theta;
    private final double zeta2;
    private final double zetaOffset;
    private long items;
    private double zeta;
    private double eta;

    GrayZipf(long items) {
        this(items, YCSB_THETA);
    }

    GrayZipf(long items, double exponent) {
        theta = Math.abs(exponent - 1) < NEAR_ONE ? 1 - NEAR_ONE : exponent;
        zeta2 = sum(2);
        zetaOffset = sum(SUMMED_TERMS) - smoothPart(SUMMED_TERMS);
        resize(items);
    }

    /** The sum of k^-0.99 for k from 1 to n. */
    static double zeta(long n) {
        return new GrayZipf(n).zeta;
    }

    void resize(long newItems) {
        if (newItems != items) {
            items = newItems;
            zeta = items <= SUMMED_TERMS ? sum((int) items) : zetaOffset + smoothPart((double) items);
            eta = (1 - Math.pow(2.0 / newItems, 1 - theta)) / (1 - zeta2 / zeta);
        }
    }

    /** A rank, from 0. */
    long next(SplittableRandom random) {
        double u = random.nextDouble();
        if (u * zeta < zeta2) {
            return u * zeta < 1 ? 0 : 1;
        }
        double x = eta * u - eta + 1;
        if (theta != YCSB_THETA) {
            return Math.max(0, Math.min(items - 1, (long) (items * Math.pow(x, 1 / (1 - theta)))));
        }
        // The power is 1 / (1 - theta) = 100, which eight multiplications give sooner than Math.pow.
        double x2 = x * x;
        double x5 = x2 * x2 * x;
        double x10 = x5 * x5;
        double x25 = x10 * x10 * x5;
        double x50 = x25 * x25;
        return Math.min(items - 1, (long) (items * x50 * x50));
    }

    private double sum(int terms) {
        return IntStream.rangeClosed(1, terms)
                .mapToDouble(k -> Math.pow(k, -theta))
                .sum();
    }

    private double smoothPart(double n) {
        return Math.pow(n, -theta) * (n / (1 - theta) + 0.5 - theta / (12 * n));
    }
}
