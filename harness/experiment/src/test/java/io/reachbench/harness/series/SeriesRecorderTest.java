package io.reachbench.harness.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Status;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.measure.Timing;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.results.CompactionBacklog;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.CounterSample.Part;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;

class SeriesRecorderTest {
    private static final long MILLI = 1_000_000;

    private final TallyCollector collector = new TallyCollector();
    private final SeriesRecorder recorder = new SeriesRecorder(collector);
    private long answered = 7;

    @Test
    void eachIntervalHasItsOwnFiguresAndASliverJoinsTheLast() {
        read(0);
        interval(1000, 10, 100);
        interval(2000, 20, 200);
        interval(2100, 2, 900);
        RunTimeline timeline = recorder.finish();

        RunSeries series = timeline.series();
        assertThat(series.seconds()).containsExactly(1.0, 2.1);
        assertThat(series.throughput()).containsExactly(10.0, 20.0);
        assertThat(series.p50()).containsExactly(100L, 200L);
        assertThat(series.max()).containsExactly(100L, 900L);
        assertThat(series.hitRatio()).containsExactly(0.5, 0.5);
        assertThat(series.stalls()).containsExactly(10L, 22L);
        assertThat(series.diskBytes()).containsExactly(1500L, 2600L);
        assertThat(series.clients()).isEqualTo(Map.of("retries", List.of(20L, 44L)));
        assertThat(series.roles().get(0).counters()).containsOnlyKeys("engineStalls", "engineDiskBytes");

        List<Histogram> logged = histograms(timeline);
        assertThat(logged).extracting(Histogram::getTag).containsOnly("READ");
        assertThat(logged).extracting(Histogram::getTotalCount).containsExactly(10L, 22L);
        assertThat(logged).extracting(Histogram::getEndTimeStamp).containsExactly(1000L, 2100L);
    }

    @Test
    void theBacklogIsTheLastLevelOfAllEnginesAndNotItsGrowth() {
        for (long second = 0; second <= 2; second++) {
            Map<String, Long> levels = Map.of("engineBacklogBytes", 900 - second, "engineLevel0Files", 5 + second);
            List<Part> servers =
                    List.of(new Part("server", 0, new TreeMap<>(levels)), new Part("server", 1, new TreeMap<>(levels)));
            recorder.take(new IntervalReading(second * 1000 * MILLI, 0, new CounterSample(servers, List.of())));
        }
        assertThat(recorder.finish().backlog()).isEqualTo(new CompactionBacklog(2 * 898, 2 * 7));
    }

    @Test
    void aLongRunIsMergedIntoEqualIntervalsThatLoseNothing() {
        read(0);
        for (int second = 1; second <= 1000; second++) {
            interval(second * 1000L, 2, second);
        }
        RunTimeline timeline = recorder.finish();

        RunSeries series = timeline.series();
        assertThat(series.size()).isEqualTo(250).isLessThanOrEqualTo(SeriesRecorder.MAX_INTERVALS);
        assertThat(series.throughput()).containsOnly(2.0);
        assertThat(series.stalls()).containsOnly(8L);
        assertThat(series.max()).startsWith(4L, 8L).endsWith(1000L);
        assertThat(histograms(timeline)).extracting(Histogram::getTotalCount).containsOnly(8L);
    }

    @Test
    void aRunThatEndedInItsWarmupHasNoIntervals() {
        read(0);
        read(-500);
        assertThat(recorder.finish().series().seconds()).isEmpty();
    }

    private void interval(long endMillis, int operations, long micros) {
        OutcomeTally tally = new OutcomeTally();
        for (int i = 0; i < operations; i++) {
            tally.record(new LatencyKey(Timing.OPERATION, Action.READ, Status.OK).index(), micros * 1000);
            tally.countAnsweredRequest(i % 2 == 0);
        }
        answered += operations;
        read(endMillis);
        // As in a run, the latencies come in a little after the counters were read.
        recorder.watch(new Progress(endMillis * MILLI, 0, 0, false, collector));
        collector.deposit(tally);
        recorder.watch(new Progress((endMillis + 100) * MILLI, 0, 0, false, collector));
    }

    private void read(long millis) {
        Map<String, Long> server = Map.of("engineStalls", answered, "engineDiskBytes", 500 + millis, "malformed", 3L);
        Part session = new Part("session", 0, new TreeMap<>(Map.of("retries", answered)));
        CounterSample sample =
                new CounterSample(List.of(new Part("server", 0, new TreeMap<>(server))), List.of(session, session));
        recorder.take(new IntervalReading(millis * MILLI, answered, sample));
    }

    private static List<Histogram> histograms(RunTimeline timeline) {
        List<Histogram> histograms = new ArrayList<>();
        try (HistogramLogReader reader = new HistogramLogReader(
                new ByteArrayInputStream(timeline.intervalLog().getBytes(StandardCharsets.UTF_8)))) {
            while (reader.hasNext()) {
                histograms.add((Histogram) reader.nextIntervalHistogram());
            }
        }
        return histograms;
    }
}
