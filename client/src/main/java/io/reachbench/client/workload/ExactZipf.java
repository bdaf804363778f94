package io.reachbench.client.workload;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Draws rank k of n, from 0, with probability proportional to (k + 1)^-theta, by rejection from a staircase.
 *
 * <p>Each step is under 1% as wide as its distance from the origin, so a few thousand steps cover any n and stay in the
 * CPU's cache. The curve falls so little across a step that nearly every draw is accepted without computing a power.
 */
final class ExactZipf {
    private static final int STEP_DIVISOR = 128;

    private final double theta;
    private final long[] edges;
    private final double surelyUnderCurve;
    private final AliasTable steps;

    ExactZipf(long items, double theta) {
        this.theta = theta;
        edges = LongStream.concat(
                        LongStream.iterate(1, k -> k <= items, k -> k + Math.max(1, k / STEP_DIVISOR)),
                        LongStream.of(items + 1))
                .toArray();
        surelyUnderCurve = Math.pow(1 + 1.0 / STEP_DIVISOR, -theta);
        steps = new AliasTable(IntStream.range(0, edges.length - 1)
                .mapToDouble(step -> (edges[step + 1] - edges[step]) * Math.pow((double) edges[step], -theta))
                .toArray());
    }

    long next(SplittableRandom random) {
        while (true) {
            int step = steps.pick(random.nextLong());
            long first = edges[step];
            long k = first + Math.multiplyHigh(random.nextLong() >>> 1, 2 * (edges[step + 1] - first));
            double height = random.nextDouble();
            if (height < surelyUnderCurve || height < Math.pow((double) first / k, theta)) {
                return k - 1;
            }
        }
    }
}
