package io.reachbench.harness.experiment;

import io.reachbench.api.Status;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.harness.report.Cells;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The line that a terminal shows while a run is under way: how far it is, and the figures of the latest second. */
final class LiveStatus {
    private static final int BAR_CHARS = 10;

    private final Supplier<OutcomeTally> newOutcomes;
    private @Nullable IntervalReading last;
    private boolean awaitingOutcomes;
    private String throughput = "";
    private String outcomes = "";
    private String busiest = "";
    private boolean anyHits;

    /** Takes the run's collector before the run starts. */
    LiveStatus(TallyCollector collector) {
        newOutcomes = collector.reader();
    }

    void take(IntervalReading reading) {
        if (last != null && reading.elapsedNanos() > last.elapsedNanos()) {
            throughput = format(
                    "  %,.0f op/s",
                    (double) (reading.answered() - last.answered())
                            * 1e9
                            / (double) (reading.elapsedNanos() - last.elapsedNanos()));
            List<CounterSample.Part> servers =
                    reading.counters().minus(last.counters()).servers();
            long all = servers.stream()
                    .mapToLong(server -> server.get(Metrics.REQUESTS))
                    .sum();
            busiest = servers.stream()
                    .max(Comparator.comparingLong(server -> server.get(Metrics.REQUESTS)))
                    .filter(server -> servers.size() > 1 && all > 0)
                    .map(server ->
                            format("  server %d: %.0f%%", server.index(), 100.0 * server.get(Metrics.REQUESTS) / all))
                    .orElse("");
            awaitingOutcomes = true;
        }
        last = reading;
    }

    String at(Progress progress) {
        if (progress.elapsedNanos() <= 0) {
            return "  warming up";
        }
        // The threads report a second's latencies just after it, so the call that follows a reading has them.
        if (awaitingOutcomes) {
            awaitingOutcomes = false;
            OutcomeTally tally = newOutcomes.get();
            Histogram micros = tally.operations().micros(action -> true, Status::answered);
            anyHits |= tally.hitsInPeriod() > 0;
            outcomes = (micros.getTotalCount() == 0
                            ? ""
                            : "  p99 " + Cells.duration((double) micros.getValueAtPercentile(99)))
                    + (anyHits ? format("  hits %.0f%%", 100 * tally.hitRatio()) : "");
        }
        int filled = (int) (progress.fraction() * BAR_CHARS);
        return format(
                        "  [%s%s] %d s",
                        "#".repeat(filled), "-".repeat(BAR_CHARS - filled), progress.elapsedNanos() / 1_000_000_000)
                + throughput
                + outcomes
                + busiest;
    }

    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
