package io.reachbench.harness.report.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.report.Diagnoses;
import io.reachbench.harness.results.RunSeries;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A run of twenty intervals that changes after the fifth. Each part fills half a core before that. */
class SlowdownRuleTest {
    private static final int INTERVALS = 20;

    private double seconds = 100;
    private double throughput = 250e3;
    private double hitRatio = 0.5;
    private double clientCores = 0.25;
    private double engineCores = 0.25;
    private double stalled;
    private double target;

    @Test
    void thePartWhoseCostGrewMostIsNamedBesideTheLimit() {
        engineCores = 0.75;
        assertThat(lines())
                .startsWith("Limit (")
                .contains(
                        "Also (slowdown): The run lost 50% of its speed",
                        "most of all in the engine threads.",
                        "500,000 op/s, and its last half 250,000.",
                        "clients 1.00 to 1.00, engine threads 1.00 to 3.00.")
                .doesNotContain("machine itself");
    }

    @Test
    void dearerClientsPointAtTheMachine() {
        clientCores = 0.5;
        assertThat(lines()).contains("most of all in the clients", "the machine itself slowed");
    }

    @Test
    void aFallingHitRatioAndThenStallsComeBeforeCpuTime() {
        assertThat(lines()).contains("no counter shows why");
        engineCores = 0.75;
        stalled = 0.1;
        assertThat(lines()).contains("RocksDB held up writes for longer");
        hitRatio = 0.1;
        assertThat(lines()).contains("the hit ratio fell from 50% to 10%");
    }

    @Test
    void aSmallLossAShortRunAndAPacedRunAreLeftAlone() {
        throughput = 410e3;
        assertThat(lines()).doesNotContain("slowdown");
        throughput = 250e3;
        seconds = 40;
        assertThat(lines()).doesNotContain("slowdown");
        seconds = 100;
        target = 500e3;
        assertThat(lines()).doesNotContain("slowdown");
    }

    private String lines() {
        ExampleRun run = new ExampleRun();
        List<Long> zeros = Collections.nCopies(INTERVALS, 0L);
        run.seconds = seconds;
        run.target = target;
        run.series = new RunSeries(
                IntStream.rangeClosed(1, INTERVALS)
                        .mapToObj(i -> i * seconds / INTERVALS)
                        .toList(),
                changing(500e3, throughput),
                zeros,
                zeros,
                zeros,
                changing(0.5, hitRatio),
                zeros,
                zeros,
                zeros,
                zeros,
                Map.of("threadCpuNanos", nanos(0.5, clientCores)),
                List.of(
                        new RunSeries.OfRole("server", 0, Map.of("engineStallNanos", nanos(0, stalled))),
                        new RunSeries.OfRole("harness", 0, Map.of("engineThreadsCpuNanos", nanos(0.5, engineCores)))));
        return String.join("\n", Diagnoses.lines(run.diagnose()));
    }

    private List<Long> nanos(double shareBefore, double shareAfter) {
        return changing(shareBefore, shareAfter).stream()
                .map(share -> (long) (share * seconds / INTERVALS * 1e9))
                .toList();
    }

    private static List<Double> changing(double before, double after) {
        return IntStream.range(0, INTERVALS)
                .mapToObj(i -> i < 5 ? before : after)
                .toList();
    }
}
