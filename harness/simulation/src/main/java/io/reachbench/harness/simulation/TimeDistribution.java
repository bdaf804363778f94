package io.reachbench.harness.simulation;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Gives times for work of any size, from the samples whose size has the nearest power of two.
 *
 * <p>A run is often far shorter than the replay, so taking the samples in their order would give it one phase of a
 * memtable, or of this machine's speed. Taking them by chance would give it too few or too many of the longest, which
 * are rare and may be most of the time. So they are sorted by duration and taken in even strides, each once before
 * any comes again.
 */
final class TimeDistribution {
    private static final int CLASSES = Integer.SIZE;

    /** Strides of this part of a class visit all of it evenly, however few are taken. */
    private static final double GOLDEN_SECTION = 0.6180339887498949;

    /** The samples of one power of two, quickest first. */
    private static final class SizeClass {
        final int[] sizes;
        final long[] nanos;
        final int stride;

        SizeClass(List<TimesBySize.Sample> sorted) {
            sizes = sorted.stream().mapToInt(TimesBySize.Sample::size).toArray();
            nanos = sorted.stream().mapToLong(TimesBySize.Sample::nanos).toArray();
            stride = IntStream.iterate((int) Math.round(sizes.length * GOLDEN_SECTION), step -> step + 1)
                    .filter(step -> BigInteger.valueOf(step)
                            .gcd(BigInteger.valueOf(sizes.length))
                            .equals(BigInteger.ONE))
                    .findFirst()
                    .orElseThrow();
        }

        double meanSize() {
            return Arrays.stream(sizes).average().orElseThrow();
        }

        double meanNanos() {
            return Arrays.stream(nanos).average().orElseThrow();
        }
    }

    private final List<SizeClass> classes;

    /** For each power of two, the index of the nearest class. */
    private final int[] nearest;

    // A straight line through the means of the smallest and the largest class. It only carries a sample over to another
    // size.
    private final double fixedNanos;
    private final double eachNanos;

    /** Takes at least one sample. */
    TimeDistribution(TimesBySize times) {
        Map<Integer, List<TimesBySize.Sample>> byPower = times.byPowerOfTwo();
        List<Integer> powers = List.copyOf(byPower.keySet());
        classes = byPower.values().stream().map(SizeClass::new).toList();
        nearest = IntStream.range(0, CLASSES)
                .map(wanted -> IntStream.range(0, powers.size())
                        .boxed()
                        .min(Comparator.comparingInt(i -> Math.abs(powers.get(i) - wanted)))
                        .orElseThrow())
                .toArray();
        SizeClass low = classes.get(0);
        SizeClass high = classes.get(classes.size() - 1);
        if (classes.size() == 1) {
            eachNanos = 1;
            fixedNanos = 0;
        } else {
            eachNanos = Math.max(0, (high.meanNanos() - low.meanNanos()) / (high.meanSize() - low.meanSize()));
            fixedNanos = Math.max(0, low.meanNanos() - eachNanos * low.meanSize());
        }
    }

    /** One user's way through the samples: the next time, by the size of the work. */
    IntToDoubleFunction draws(RandomGenerator random) {
        int[] positions = classes.stream()
                .mapToInt(each -> random.nextInt(each.sizes.length))
                .toArray();
        return size -> {
            int index = nearest[TimesBySize.powerOf(size)];
            SizeClass from = classes.get(index);
            int sample = (positions[index] + from.stride) % from.sizes.length;
            positions[index] = sample;
            return (double) from.nanos[sample] * ratio(size, from.sizes[sample]);
        };
    }

    private double ratio(int size, int sampleSize) {
        return fixedNanos + eachNanos == 0
                ? 1
                : (fixedNanos + eachNanos * size) / (fixedNanos + eachNanos * sampleSize);
    }
}
