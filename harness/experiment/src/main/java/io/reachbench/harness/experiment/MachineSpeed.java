package io.reachbench.harness.experiment;

import io.reachbench.harness.results.Estimate;

/**
 * How fast this machine does a fixed piece of work just now. A shared or throttled machine changes speed from minute
 * to minute, and {@code diff} must not blame the code for that. The work uses nothing of ours or of the JDK's, so that
 * no change of the build can move it.
 */
public final class MachineSpeed {
    private static final int STEPS = 20_000;
    private static final int TIMES = 200;

    /** A megabyte: a neighbour on the same core competes for that cache as well as for the arithmetic units. */
    private static final long[] TABLE = new long[1 << 17];

    private static boolean compiled;

    private MachineSpeed() {}

    /** In steps a microsecond. It takes some tens of milliseconds. */
    public static double measure() {
        if (!compiled) {
            compiled = true;
            var unused = measure();
        }
        double[] speeds = new double[TIMES];
        for (int i = 0; i < TIMES; i++) {
            long began = System.nanoTime();
            work(i);
            speeds[i] = STEPS * 1e3 / (double) Math.max(1, System.nanoTime() - began);
        }
        return Estimate.of(speeds).median();
    }

    private static void work(long seed) {
        long a = seed;
        long b = ~seed;
        for (int i = 0; i < STEPS; i++) {
            a = a * 6364136223846793005L + 1;
            b = b * 2862933555777941757L + 3;
            TABLE[(int) (a >>> 47)] += TABLE[(int) (b >>> 47)] ^ (a >>> 7) ^ (b << 9);
            TABLE[(int) (a >>> 20) & 1023] ^= Long.rotateLeft(b, i) + TABLE[(int) (b >>> 20) & 1023];
        }
    }
}
