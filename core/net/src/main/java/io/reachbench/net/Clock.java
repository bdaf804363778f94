package io.reachbench.net;

/** Monotonic time in nanoseconds. It starts near zero, so times compare with {@code <} and sums do not overflow. */
public interface Clock {
    Clock SYSTEM = startingAt(System.nanoTime());

    long nanos();

    private static Clock startingAt(long origin) {
        return () -> System.nanoTime() - origin;
    }
}
