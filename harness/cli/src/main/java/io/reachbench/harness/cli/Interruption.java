package io.reachbench.harness.cli;

import io.reachbench.client.driver.WaitLimit;
import io.reachbench.process.DaemonThreads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Ctrl-C and SIGTERM. They end the process at once, unless the command has something to save or clean up: then they
 * ask it to stop and hold the process until it has. The exit status is the signal's, 130 or 143.
 */
final class Interruption {
    private static final long MAX_CLEAN_UP_SECONDS = 120;
    private static final long MAX_HOOK_MILLIS = 1000;

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean deferred;
    private volatile boolean requested;
    private volatile long requestedAt;
    private volatile BooleanSupplier cleanedUp = () -> true;

    static Interruption bySignal() {
        Interruption interruption = new Interruption();
        Runtime.getRuntime().addShutdownHook(new Thread(interruption::holdExit, "interruption"));
        return interruption;
    }

    /** From now on a signal waits for the command, which must watch {@link #requested}. */
    void defer() {
        deferred = true;
    }

    /** Makes the exit status after a signal 1, unless {@code cleanedUp} holds when the wait for the command is over. */
    void failUnless(BooleanSupplier cleanedUp) {
        this.cleanedUp = cleanedUp;
    }

    synchronized void request() {
        if (!requested) {
            requestedAt = System.nanoTime();
            requested = true;
        }
    }

    /** Whether the request is so old that a binding should no longer be waited for. */
    boolean overdue() {
        return requested && System.nanoTime() - requestedAt >= WaitLimit.AFTER_STOP.toNanos();
    }

    /** Ends the process soon, even if a shutdown hook of the user's binding waits for a call that never returned. */
    static void haltIfExitHangs(int status) {
        DaemonThreads.start("halt", () -> {
            try {
                Thread.sleep(MAX_HOOK_MILLIS);
                Runtime.getRuntime().halt(status);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    boolean requested() {
        return requested;
    }

    void commandEnded() {
        ended.countDown();
    }

    private void holdExit() {
        boolean bySignal = ended.getCount() > 0;
        request();
        try {
            if (deferred && !ended.await(MAX_CLEAN_UP_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("error: the clean-up had not finished after " + MAX_CLEAN_UP_SECONDS + " s");
            }
            if (bySignal && !cleanedUp.getAsBoolean()) {
                Runtime.getRuntime().halt(Ycsb.FAILED);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
