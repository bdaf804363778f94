package io.reachbench.harness.sweep;

import io.reachbench.harness.results.RunMode;
import java.util.Set;

/**
 * Which runs to make of each binding at each point, and how often.
 *
 * @param addsSimulated whether short simulated runs are made as well, of the bindings that allow it
 * @param openEnded whether {@code repeats} is only the fewest, and each has a JVM of its own
 */
public record Modes(Set<RunMode> chosen, int repeats, boolean addsSimulated, boolean openEnded) {
    /** Enough to show their spread. */
    private static final int ADDED_REPEATS = 3;

    int repeatsOf(RunMode mode) {
        return mode == RunMode.SIMULATED && addsSimulated ? Math.max(repeats, ADDED_REPEATS) : repeats;
    }

    boolean hasRealRuns() {
        return chosen.stream().anyMatch(mode -> mode != RunMode.SIMULATED);
    }
}
