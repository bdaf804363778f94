package io.reachbench.client.driver;

import io.reachbench.api.RunFailedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * How long to wait for a binding to open or to close, on another thread.
 *
 * @param giveUp 0 for no limit
 * @param stopOverdue whether the user asked to stop at least {@link #AFTER_STOP} ago
 */
public record WaitLimit(Duration giveUp, BooleanSupplier stopOverdue) {
    /** Leaves time to save the results and exit within five seconds of a signal. */
    public static final Duration AFTER_STOP = Duration.ofSeconds(3);

    /** A short {@code giveup} is meant for operations. Opening loads classes, and may take longer on any store. */
    private static final Duration LEAST = Duration.ofSeconds(2);

    private static final long LEAST_AFTER_STOP_NANOS = 300_000_000;
    private static final long TICK_NANOS = 100_000_000;

    /** Returns when all the calls are done. Those that pass the limit fail with a {@link RunFailedException}. */
    public void await(List<? extends CompletableFuture<?>> calls) {
        Thread waiter = Thread.currentThread();
        CompletableFuture<?> all = CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
        var unused = all.whenComplete((none, failure) -> LockSupport.unpark(waiter));
        long limit = Math.max(giveUp.toNanos(), LEAST.toNanos());
        for (long waited = 0; !all.isDone(); ) {
            if (stopOverdue.getAsBoolean() && waited >= LEAST_AFTER_STOP_NANOS) {
                fail(calls, "the binding had not returned " + AFTER_STOP.toSeconds() + " s after the signal");
            } else if (!giveUp.isZero() && waited >= limit) {
                fail(calls, "the binding had not returned after " + limit / 1e9 + " s (see giveup)");
            } else {
                long from = System.nanoTime();
                LockSupport.parkNanos(TICK_NANOS);
                // Time in which this process was stopped is not the binding's.
                waited += Math.min(System.nanoTime() - from, 5 * TICK_NANOS);
            }
        }
    }

    private static void fail(List<? extends CompletableFuture<?>> calls, String why) {
        calls.forEach(call -> call.completeExceptionally(new RunFailedException(why)));
    }
}
