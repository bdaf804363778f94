package io.reachbench.client.driver;

import io.reachbench.client.driver.DriverSettings.Arrivals;
import java.util.SplittableRandom;

/**
 * When one thread's operations are due. The times depend on the target and the seed alone, never on the store, so a
 * store that stalls builds a backlog instead of slowing the load down.
 */
sealed interface ArrivalSchedule {
    /** When the next operation is due. */
    long dueAt();

    void advance();

    /** Passes over the operations that are due before {@code time}, and returns how many they are. */
    long skipTo(long time);

    /** Takes a plan that has a target. */
    static ArrivalSchedule of(RunPlan plan, int thread, long from, SplittableRandom random) {
        double gapNanos = 1e9 / plan.target();
        return plan.arrivals() == Arrivals.EVEN
                ? new Even(from, gapNanos, thread, plan.threads())
                : new Poisson(from, gapNanos * plan.threads(), random);
    }

    private static long after(long from, double nanos) {
        return from + (long) Math.min((double) RunPeriod.NEVER, nanos);
    }

    /** The threads take turns. Each time is worked out from the first, so rounding does not add up. */
    final class Even implements ArrivalSchedule {
        private final long from;
        private final double gapNanos;
        private final int threads;
        private long turn;

        private Even(long from, double gapNanos, int thread, int threads) {
            this.from = from;
            this.gapNanos = gapNanos;
            this.threads = threads;
            turn = thread;
        }

        @Override
        public long dueAt() {
            return after(from, turn * gapNanos);
        }

        @Override
        public void advance() {
            turn += threads;
        }

        @Override
        public long skipTo(long time) {
            // Jumps to just short of the time, and steps from there to agree with dueAt's rounding.
            long skipped = Math.max(0, (long) ((time - dueAt()) / gapNanos / threads) - 1);
            for (turn += skipped * threads; dueAt() < time; advance()) {
                skipped++;
            }
            return skipped;
        }
    }

    /** Independent exponential gaps. The threads' streams add up to one Poisson process at the target rate. */
    final class Poisson implements ArrivalSchedule {
        /** A backlog beyond this many is counted by its expected size, so that a run's end stays quick. */
        private static final int MAX_DRAWS = 1_000_000;

        private final long from;
        private final double meanGapNanos;
        private final SplittableRandom random;
        private double elapsedNanos;

        private Poisson(long from, double meanGapNanos, SplittableRandom random) {
            this.from = from;
            this.meanGapNanos = meanGapNanos;
            this.random = random;
            advance();
        }

        @Override
        public long dueAt() {
            return after(from, elapsedNanos);
        }

        @Override
        public void advance() {
            elapsedNanos -= meanGapNanos * Math.log1p(-random.nextDouble());
        }

        @Override
        public long skipTo(long time) {
            long skipped = 0;
            for (; dueAt() < time && skipped < MAX_DRAWS; advance()) {
                skipped++;
            }
            if (dueAt() < time) {
                skipped += Math.round((time - dueAt()) / meanGapNanos);
                elapsedNanos = (double) (time - from);
            }
            return skipped;
        }
    }
}
