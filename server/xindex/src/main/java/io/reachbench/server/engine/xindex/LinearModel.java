package io.reachbench.server.engine.xindex;

/**
 * A linear model of a key's position. It works on the distance from {@code origin}, because a double cannot tell
 * neighbouring 62-bit numbers apart.
 */
record LinearModel(long origin, double slope, double intercept) {
    /** The least-squares line through the positions {@code from} up to {@code to} of ascending numbers. */
    static LinearModel fit(long[] numbers, int from, int to) {
        if (from == to) {
            return new LinearModel(0, 0, from);
        }
        long origin = numbers[from];
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += (double) (numbers[i] - origin);
        }
        double meanDistance = sum / (to - from);
        double meanPosition = (from + to - 1) / 2.0;
        double covariance = 0;
        double variance = 0;
        for (int i = from; i < to; i++) {
            double deviation = (double) (numbers[i] - origin) - meanDistance;
            covariance += deviation * (i - meanPosition);
            variance += deviation * deviation;
        }
        double slope = variance > 0 ? Math.max(0, covariance / variance) : 0;
        return new LinearModel(origin, slope, meanPosition - slope * meanDistance + 0.5);
    }

    /** May lie outside the array. */
    int predict(long number) {
        return (int) (intercept + slope * (double) (number - origin));
    }
}
