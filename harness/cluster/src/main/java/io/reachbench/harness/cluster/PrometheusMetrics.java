package io.reachbench.harness.cluster;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Turns roles' counters into Prometheus's metrics, under the names and units that its conventions ask for. */
final class PrometheusMetrics {
    private static final Metric READY =
            new Metric("ready", Metric.Unit.NONE, Metric.Kind.GAUGE, "Whether the role answers and can serve.");

    private PrometheusMetrics() {}

    static MetricSnapshots of(ClusterStatus status) {
        Map<Metric, Map<Labels, Long>> values = new HashMap<>();
        for (Site site : status.asked()) {
            Labels labels = Labels.of(
                    "binding", status.file().binding().name(), "role", site.kind(), "index", "" + site.index());
            BiConsumer<Metric, Long> add = (metric, value) ->
                    values.computeIfAbsent(metric, unused -> new HashMap<>()).put(labels, value);
            Optional<Answer> answer = status.of(site);
            add.accept(
                    READY, answer.isPresent() && answer.get().notReadyReason().isEmpty() ? 1L : 0L);
            answer.ifPresent(
                    given -> given.counters().forEach((name, value) -> add.accept(Metrics.named(name), value)));
        }
        return new MetricSnapshots(values.entrySet().stream()
                .map(each -> snapshot(each.getKey(), each.getValue()))
                .toList());
    }

    static MetricSnapshot snapshot(Metric metric, Map<Labels, Long> values) {
        boolean time = metric.unit() == Metric.Unit.NANOS;
        double divisor = time ? 1e9 : 1;
        String name = "reachbench_"
                + metric.name()
                        .replaceFirst("Nanos$", "Seconds")
                        .replaceAll("(?<!\\.)([A-Z])", "_$1")
                        .replace("]", "")
                        .replaceAll("\\W", "_")
                        .toLowerCase(Locale.ROOT);
        if (metric.kind() == Metric.Kind.GAUGE) {
            GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(metric.description());
            values.forEach(
                    (labels, value) -> gauge.dataPoint(new GaugeDataPointSnapshot(value / divisor, labels, null)));
            return gauge.build();
        }
        CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(metric.description());
        // The library refuses a negative counter, which would fail the whole scrape.
        values.forEach((labels, value) ->
                counter.dataPoint(new CounterDataPointSnapshot(Math.max(0, value) / divisor, labels, null, 0)));
        return counter.build();
    }
}
