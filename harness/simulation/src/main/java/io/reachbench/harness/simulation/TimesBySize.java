package io.reachbench.harness.simulation;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Samples of how long some work took, such as a burst of requests, in classes by the power of two of its size. */
public final class TimesBySize {
    private static final int CLASSES = Integer.SIZE;

    /** Steps of this part of a class visit all of it evenly, however few are taken. */
    private static final double GOLDEN_SECTION = 0.6180339887498949;

    private final int[][] sizes = new int[CLASSES][0];
    private final long[][] nanos = new long[CLASSES][0];
    private final int[] counts = new int[CLASSES];

    /** Times that are {@code fixedNanos}, plus {@code eachNanos} for each unit of size. */
    public static TimesBySize linear(long fixedNanos, long eachNanos) {
        TimesBySize times = new TimesBySize();
        times.add(1, fixedNanos + eachNanos);
        times.add(1024, fixedNanos + 1024 * eachNanos);
        return times;
    }

    /** Takes a size of at least 1. */
    public void add(int size, long took) {
        int of = classOf(size);
        if (counts[of] == sizes[of].length) {
            sizes[of] = Arrays.copyOf(sizes[of], Math.max(64, 2 * counts[of]));
            nanos[of] = Arrays.copyOf(nanos[of], sizes[of].length);
        }
        sizes[of][counts[of]] = size;
        nanos[of][counts[of]++] = took;
    }

    public void addAll(TimesBySize other) {
        for (int of = 0; of < CLASSES; of++) {
            for (int i = 0; i < other.counts[of]; i++) {
                add(other.sizes[of][i], other.nanos[of][i]);
            }
        }
    }

    public long count() {
        return Arrays.stream(counts).asLongStream().sum();
    }

    public long totalSize() {
        return IntStream.range(0, CLASSES).mapToLong(this::totalSize).sum();
    }

    public long totalNanos() {
        return IntStream.range(0, CLASSES).mapToLong(this::totalNanos).sum();
    }

    /** One user's way through the samples, of which there must be some. Add none afterwards. */
    Draws draws(Line line, RandomGenerator random) {
        return new Draws(line, random);
    }

    /** The straight line through the means of the smallest and the largest class. With one class, times grow with the size. */
    Line line() {
        int[] filled = IntStream.range(0, CLASSES).filter(of -> counts[of] > 0).toArray();
        if (filled.length < 2) {
            return new Line(0, 1);
        }
        int low = filled[0];
        int high = filled[filled.length - 1];
        double slope = Math.max(0, (meanNanos(high) - meanNanos(low)) / (meanSize(high) - meanSize(low)));
        return new Line(Math.max(0, meanNanos(low) - slope * meanSize(low)), slope);
    }

    /** How the time grows with the size. It only carries a sample over to another size. */
    record Line(double fixed, double each) {
        double ratio(int size, int sampleSize) {
            return fixed + each == 0 ? 1 : (fixed + each * size) / (fixed + each * sampleSize);
        }
    }

    /**
     * A run is often far shorter than the replay, so taking the samples in their order would give it one phase of a
     * memtable, or of this machine's speed. A stall stays whole, since it lies within one sample.
     */
    final class Draws {
        private final Line line;
        private final double[] positions;

        private Draws(Line line, RandomGenerator random) {
            this.line = line;
            positions = random.doubles(CLASSES).toArray();
        }

        /** The time for work of this size, from the next sample of the nearest class that has any. */
        double nanos(int size) {
            int of = nearest(classOf(size));
            double moved = positions[of] + GOLDEN_SECTION;
            positions[of] = moved >= 1 ? moved - 1 : moved;
            int sample = (int) (positions[of] * counts[of]);
            return (double) nanos[of][sample] * line.ratio(size, sizes[of][sample]);
        }
    }

    private int nearest(int wanted) {
        for (int distance = 0; distance < CLASSES; distance++) {
            if (wanted >= distance && counts[wanted - distance] > 0) {
                return wanted - distance;
            }
            if (wanted + distance < CLASSES && counts[wanted + distance] > 0) {
                return wanted + distance;
            }
        }
        throw new IllegalStateException("there are no samples");
    }

    private long totalSize(int of) {
        return Arrays.stream(sizes[of], 0, counts[of]).asLongStream().sum();
    }

    private long totalNanos(int of) {
        return Arrays.stream(nanos[of], 0, counts[of]).sum();
    }

    private double meanSize(int of) {
        return (double) totalSize(of) / counts[of];
    }

    private double meanNanos(int of) {
        return (double) totalNanos(of) / counts[of];
    }

    private static int classOf(int size) {
        return CLASSES - 1 - Integer.numberOfLeadingZeros(size);
    }
}
