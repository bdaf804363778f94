package io.reachbench.harness.cli;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Awaitility, set up once for these tests. */
public final class Polling {
    private Polling() {}

    /** The limit only ends a test that has already failed, so it is long enough for the slowest machine. */
    public static ConditionFactory await() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }
}
