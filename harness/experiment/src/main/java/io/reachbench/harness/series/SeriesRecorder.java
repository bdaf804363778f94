package io.reachbench.harness.series;

import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.harness.results.CompactionBacklog;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;

/**
 * Builds a run's {@link RunTimeline} on the driver's thread. Intervals start as the collector's. Whenever there are too many, each
 * two become one, so a run of any length takes bounded memory and covers its whole period.
 */
public final class SeriesRecorder {
    static final int MAX_INTERVALS = 300;
    private static final int MAX_INTERVALS_OF_A_LARGE_RACK = 60;
    private static final int MAX_NUMBERS = 250_000;
    private static final long SECOND = 1_000_000_000;
    private static final double MICROS_PER_MILLI = 1000;

    /** Threads report their latencies at each whole second, so they are collected this much later. */
    public static final long LAG_NANOS = 50_000_000;

    /** The totals at one moment, and the outcomes since the sample before. */
    private static final class Sample {
        final long nanos;
        final long answered;
        final long[] counters;
        final IntervalOutcomes outcomes = new IntervalOutcomes();

        Sample(IntervalReading reading, Columns columns) {
            nanos = reading.elapsedNanos();
            answered = reading.answered();
            counters = columns.row(reading.counters());
        }
    }

    private final TallyCollector collector;
    private final Supplier<OutcomeTally> newOutcomes;
    private final Columns columns = new Columns();
    private final List<Sample> samples = new ArrayList<>();
    private @Nullable IntervalReading latest;
    private boolean awaitingOutcomes;
    private long intervalNanos;

    /** Takes the run's collector before the run starts. */
    public SeriesRecorder(TallyCollector collector) {
        this.collector = collector;
        intervalNanos = collector.intervalNanos();
        newOutcomes = collector.reader();
    }

    public void take(IntervalReading reading) {
        latest = reading;
        if (samples.isEmpty() || reading.elapsedNanos() / intervalNanos > last().nanos / intervalNanos) {
            awaitingOutcomes = !samples.isEmpty();
            samples.add(new Sample(reading, columns));
        }
    }

    public void watch(Progress progress) {
        if (awaitingOutcomes
                && !progress.last()
                && progress.elapsedNanos() >= last().nanos + Math.min(LAG_NANOS, collector.intervalNanos() / 2)) {
            awaitingOutcomes = false;
            last().outcomes.add(IntervalOutcomes.of(newOutcomes.get()));
            int room = MAX_NUMBERS / Math.max(1, columns.width());
            int intervals = samples.size() - 1;
            if (intervals % 2 == 0
                    && intervals >= Math.max(MAX_INTERVALS_OF_A_LARGE_RACK, Math.min(MAX_INTERVALS, room))) {
                for (int i = 1; i < samples.size(); i++) {
                    mergeIntoNext(i);
                }
                intervalNanos *= 2;
            }
        }
    }

    /** Call it once, when the run is over. */
    public RunTimeline finish() {
        if (latest == null) {
            return RunTimeline.NONE;
        }
        if (latest.elapsedNanos() > last().nanos) {
            samples.add(new Sample(latest, columns));
        }
        if (samples.size() < 2) {
            return RunTimeline.NONE;
        }
        last().outcomes.add(IntervalOutcomes.of(newOutcomes.get()));
        int beforeLast = samples.size() - 2;
        // A rate over a very short time would be noise.
        if (beforeLast > 0 && last().nanos - samples.get(beforeLast).nanos < intervalNanos / 4) {
            mergeIntoNext(beforeLast);
        }
        return timeline(latest);
    }

    private void mergeIntoNext(int sample) {
        IntervalOutcomes earlier = samples.remove(sample).outcomes;
        samples.get(sample).outcomes.add(earlier);
    }

    private Sample last() {
        return samples.get(samples.size() - 1);
    }

    private RunTimeline timeline(IntervalReading end) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        HistogramLogWriter log = new HistogramLogWriter(new PrintStream(text, true, StandardCharsets.UTF_8));
        log.outputComment("[Latency of the answered operations in microseconds. Interval_Max is in milliseconds]");
        log.outputLogFormatVersion();
        log.outputStartTime(collector.startMillis());
        log.outputBaseTime(collector.startMillis());
        log.outputLegend();
        List<Percentiles> latency = each(i -> writeLatencies(i, log));
        List<long[]> rows = samples.stream().map(sample -> sample.counters).toList();
        List<RunSeries.OfRole> roles = columns.roles(rows);
        RunSeries series = new RunSeries(
                each(i -> Math.round(samples.get(i + 1).nanos / 1e3) / 1e6),
                each(i -> throughput(samples.get(i), samples.get(i + 1))),
                each(i -> latency.get(i).p50()),
                each(i -> latency.get(i).p99()),
                each(i -> latency.get(i).max()),
                each(i -> samples.get(i + 1).outcomes.hitRatio()),
                each(i -> RunSeries.total(roles, Metrics.GC_PAUSE_NANOS, i) / 1_000_000),
                each(i -> columns.total(Metrics.ENGINE_DISK_BYTES, rows.get(i + 1))),
                each(i -> RunSeries.total(roles, Metrics.ENGINE_STALLS, i)),
                each(i -> RunSeries.total(roles, Metrics.SNAPSHOTS, i)),
                columns.clients(rows),
                roles);
        Long backlogBytes = level(Metrics.ENGINE_BACKLOG_BYTES, end.counters());
        long level0Files = Objects.requireNonNullElse(level(Metrics.ENGINE_LEVEL0_FILES, end.counters()), 0L);
        return new RunTimeline(
                series,
                text.toString(StandardCharsets.UTF_8),
                backlogBytes == null ? null : new CompactionBacklog(backlogBytes, level0Files),
                level(Metrics.ENGINE_MEMORY_BYTES, end.counters()));
    }

    /** A gauge summed over the roles, or null if none reports it. */
    private static @Nullable Long level(Metric gauge, CounterSample end) {
        return end.roles().stream()
                .filter(role -> gauge.isIn(role.counters()))
                .map(role -> gauge.in(role.counters()))
                .reduce(Long::sum)
                .orElse(null);
    }

    private record Percentiles(long p50, long p99, long max) {}

    private Percentiles writeLatencies(int interval, HistogramLogWriter log) {
        Sample from = samples.get(interval);
        Sample to = samples.get(interval + 1);
        Histogram all = new Histogram(3);
        to.outcomes.micros().forEach((action, micros) -> {
            all.add(micros);
            micros.setTag(action.label());
            log.outputIntervalHistogram(from.nanos / 1e9, to.nanos / 1e9, micros, MICROS_PER_MILLI);
        });
        return new Percentiles(all.getValueAtPercentile(50), all.getValueAtPercentile(99), all.getMaxValue());
    }

    private static double throughput(Sample from, Sample to) {
        return (double) (to.answered - from.answered) * SECOND / (double) (to.nanos - from.nanos);
    }

    private <T> List<T> each(IntFunction<T> ofInterval) {
        return IntStream.range(0, samples.size() - 1).mapToObj(ofInterval).toList();
    }
}
