package io.reachbench.harness.cli;

import io.reachbench.client.driver.WaitLimit;
import io.reachbench.process.DaemonThreads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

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

    static Interruption bySignal() {
        Interruption interruption = new Interruption();
        Runtime.getRuntime().addShutdownHook(new Thread(interruption::holdExit, "interruption"));
        return interruption;
    }

    /** From now on a signal waits for the command, which must watch {@link #requested}. */
    void defer() {
        deferred = true;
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
        request();
        try {
            if (deferred && !ended.await(MAX_CLEAN_UP_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("error: the clean-up had not finished after " + MAX_CLEAN_UP_SECONDS + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
