package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrometheusMetricsTest {
    @ParameterizedTest
    @CsvSource({
        "requests, 5, counter, reachbench_requests_total, 5.0",
        "engineWalNanos, 1500000000, counter, reachbench_engine_wal_seconds_total, 1.5",
        "engineLevel0Files, 3, gauge, reachbench_engine_level0_files, 3.0",
        "cpu3IdleNanos, 0, counter, reachbench_cpu3_idle_seconds_total, 0.0",
        "a user's-total, -1, counter, reachbench_a_user_s_total, 0.0",
        "filesCreated, 2, counter, reachbench_files_created_total, 2.0"
    })
    void aMetricHasItsConventionalNameUnitAndHelp(String counter, long value, String type, String name, String text)
            throws IOException {
        Metric metric = Metrics.named(counter);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create()
                .write(
                        out,
                        MetricSnapshots.of(
                                PrometheusMetrics.snapshot(metric, Map.of(Labels.of("role", "server"), value))));
        assertThat(out.toString(StandardCharsets.UTF_8).lines())
                .containsExactly(
                        "# HELP " + name + " " + metric.description(),
                        "# TYPE " + name + " " + type,
                        name + "{role=\"server\"} " + text);
    }
}
