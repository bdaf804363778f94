package io.reachbench.client.driver;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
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
    private static final Duration MIN_WAIT = Duration.ofSeconds(2);

    private static final long MIN_WAIT_AFTER_STOP_NANOS = 300_000_000;
    private static final long TICK_NANOS = 100_000_000;

    /** Returns when all the calls are done. Those that pass the limit fail with a {@link RunFailedException}. */
    public void await(List<? extends CompletableFuture<?>> calls) {
        await(calls, Clock.SYSTEM, Sleeper.SYSTEM);
    }

    void await(List<? extends CompletableFuture<?>> calls, Clock clock, Sleeper sleeper) {
        CompletableFuture<?> all = unparkAfter(calls);
        long limit = Math.max(giveUp.toNanos(), MIN_WAIT.toNanos());
        for (long waited = 0; !all.isDone(); ) {
            if (stopOverdue.getAsBoolean() && waited >= MIN_WAIT_AFTER_STOP_NANOS) {
                fail(calls, "the binding had not returned " + AFTER_STOP.toSeconds() + " s after the signal");
            } else if (!giveUp.isZero() && waited >= limit) {
                fail(calls, "the binding had not returned after " + limit / 1e9 + " s (see giveup)");
            } else {
                long from = clock.nanos();
                sleeper.sleep(TICK_NANOS);
                // A long gap means that this process was suspended, which does not count against the binding.
                waited += Math.min(clock.nanos() - from, 5 * TICK_NANOS);
            }
        }
    }

    /** Returns what completes once all the calls have, and then unparks the calling thread. */
    static CompletableFuture<?> unparkAfter(List<? extends CompletableFuture<?>> calls) {
        Thread waiter = Thread.currentThread();
        CompletableFuture<?> all = CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
        var unused = all.whenComplete((none, failure) -> LockSupport.unpark(waiter));
        return all;
    }

    private static void fail(List<? extends CompletableFuture<?>> calls, String why) {
        calls.forEach(call -> call.completeExceptionally(new RunFailedException(why)));
    }
}
