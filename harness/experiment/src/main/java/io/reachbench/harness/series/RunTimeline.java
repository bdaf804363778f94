package io.reachbench.harness.series;

import io.reachbench.harness.results.CompactionBacklog;
import io.reachbench.harness.results.RunSeries;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * All that is kept of a run's course.
 *
 * @param intervalLog each interval's latencies in HdrHistogram's log format, tagged by operation
 * @param engineMemoryBytes what the engines that count their memory held at the end, which is a level and not growth
 */
public record RunTimeline(
        RunSeries series, String intervalLog, Optional<CompactionBacklog> backlog, OptionalLong engineMemoryBytes) {
    /** For a result that no single run lies behind. */
    public static final RunTimeline NONE = new RunTimeline(
            new RunSeries(
                    List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
                    List.of(), Map.of(), List.of()),
            "",
            Optional.empty(),
            OptionalLong.empty());
}
