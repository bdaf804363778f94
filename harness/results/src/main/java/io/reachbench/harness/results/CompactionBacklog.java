package io.reachbench.harness.results;

import io.reachbench.metrics.CounterSample;
import java.util.Optional;

/**
 * The compaction that the engines had yet to do when a run ended. It is a level, so it includes what the run found. A
 * run that leaves much behind was faster than the engines could stay.
 *
 * @param compactionBytes what they estimate they must rewrite to bring every level within its target
 */
public record CompactionBacklog(long compactionBytes, long level0Files) {
    private static final String BYTES = "engineBacklogBytes";
    private static final String FILES = "engineLevel0Files";

    /** Empty if no engine compacts. */
    public static Optional<CompactionBacklog> at(CounterSample end) {
        return end.roles().stream()
                .filter(role -> role.counters().containsKey(BYTES))
                .map(role -> new CompactionBacklog(role.get(BYTES), role.get(FILES)))
                .reduce((a, b) ->
                        new CompactionBacklog(a.compactionBytes + b.compactionBytes, a.level0Files + b.level0Files));
    }
}
