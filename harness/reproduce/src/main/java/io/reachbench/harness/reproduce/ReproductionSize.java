package io.reachbench.harness.reproduce;

import io.reachbench.api.Settings;

/**
 * How much a reproduction does.
 *
 * @param overrides of {@code workloads/farreach-paper}
 * @param timeDivisor by which the periods of snapshots and of popularity, and the runs that cover them, are shorter than the paper's
 * @param diskBytes what it needs free
 */
public record ReproductionSize(String name, Settings overrides, int timeDivisor, long diskBytes) {
    public static final ReproductionSize FULL = new ReproductionSize("full", Settings.empty(), 1, 6L << 30);
    public static final ReproductionSize QUICK = new ReproductionSize(
            "quick",
            Settings.empty()
                    .with("recordcount", "10000000")
                    .with("operationcount", "300000")
                    .with("sim.replay", "100000"),
            10,
            1L << 30);

    /** The value for {@code maxexecutiontime}. */
    long seconds(double inPaper) {
        return Math.max(1, Math.round(inPaper / timeDivisor));
    }

    String duration(double secondsInPaper) {
        return Math.round(1000 * secondsInPaper / timeDivisor) + "ms";
    }
}
