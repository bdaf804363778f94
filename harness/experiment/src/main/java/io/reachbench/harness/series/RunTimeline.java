package io.reachbench.harness.series;

import io.reachbench.harness.results.CompactionBacklog;
import io.reachbench.harness.results.RunSeries;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of a run's course.
 *
 * @param intervalLog each interval's latencies in HdrHistogram's log format, tagged by operation
 * @param engineMemoryBytes what the engines that count their memory held at the end, which is a level and not growth
 */
public record RunTimeline(
        RunSeries series,
        String intervalLog,
        @Nullable CompactionBacklog backlog,
        @Nullable Long engineMemoryBytes) {
    /** For a result that no single run lies behind. */
    public static final RunTimeline NONE = new RunTimeline(RunSeries.NONE, "", null, null);
}
