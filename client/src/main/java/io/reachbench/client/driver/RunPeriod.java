package io.reachbench.client.driver;

/** The start, end and drain time that all of a run's threads share. Only the driver's thread changes them. */
final class RunPeriod {
    /** Later than any run, and early enough that adding a duration cannot overflow. */
    static final long NEVER = Long.MAX_VALUE / 4;

    private final long origin;
    private final long start;
    private volatile long deadline;
    private volatile long drainNanos;

    RunPeriod(long origin, RunPlan plan) {
        this.origin = origin;
        start = origin + plan.extent().warmup().toNanos();
        deadline = plan.extent().time().isZero()
                ? NEVER
                : start + plan.extent().time().toNanos();
        drainNanos = plan.drain().toNanos();
    }

    /** When the warm-up begins. */
    long origin() {
        return origin;
    }

    /** When the measured period begins. */
    long start() {
        return start;
    }

    /** When the measured period ends, unless the operations run out first. Nothing is issued from then on. */
    long deadline() {
        return deadline;
    }

    long drainNanos() {
        return drainNanos;
    }

    void cutShort(long now, long maxDrainNanos) {
        deadline = Math.min(deadline, now);
        drainNanos = Math.min(drainNanos, maxDrainNanos);
    }
}
