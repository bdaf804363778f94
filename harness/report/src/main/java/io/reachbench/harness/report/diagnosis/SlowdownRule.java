package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares the last half of a long run with its first tenth, and says what changed if it lost speed. */
final class SlowdownRule {
    /** In a shorter run, one flush or snapshot could pass for a trend. */
    private static final double MIN_SECONDS = 60;

    private static final int MIN_INTERVALS = 10;
    private static final double LOST = 0.2;

    /** A change of the hit ratio, or of the part of the time that writes are stalled, that counts as a cause. */
    private static final double SHIFT = 0.05;

    /** The factor by which a part's CPU time for an operation must have grown. */
    private static final double COST_RISE = 1.15;

    private final Observations run;
    private final RunSeries series;
    private final Span early;
    private final Span late;

    /** One part's CPU time for an operation, in microseconds. */
    private record Cost(String part, double early, double late) {
        boolean rose() {
            return late > COST_RISE * early;
        }

        String describe() {
            return String.format(Locale.ROOT, "%s %.2f to %.2f", part, early, late);
        }
    }

    /** Some intervals in a row. */
    private record Span(RunSeries series, int from, int to) {
        double sum(IntToDoubleFunction ofInterval) {
            return IntStream.range(from, to).mapToDouble(ofInterval).sum();
        }

        double seconds() {
            return sum(series::lengthSeconds);
        }

        double mean(List<Double> values) {
            return sum(i -> values.get(i) * series.lengthSeconds(i)) / seconds();
        }

        double microsEach(IntToDoubleFunction nanos) {
            return sum(nanos) / 1e3 / Math.max(1, mean(series.throughput()) * seconds());
        }
    }

    private SlowdownRule(Observations run) {
        this.run = run;
        series = run.series();
        early = new Span(series, 0, series.size() / 10);
        late = new Span(series, series.size() / 2, series.size());
    }

    static Optional<Finding> of(Observations run) {
        return run.seconds() < MIN_SECONDS || run.series().size() < MIN_INTERVALS
                ? Optional.empty()
                : new SlowdownRule(run).compare();
    }

    private Optional<Finding> compare() {
        double before = early.mean(series.throughput());
        double after = late.mean(series.throughput());
        if (after >= (1 - LOST) * before) {
            return Optional.empty();
        }

        List<Long> ofClients = series.clients().get(Metrics.THREAD_CPU_NANOS.name());
        Cost clients = cost("clients", i -> ofClients == null ? 0 : (double) ofClients.get(i));
        List<Cost> costs = Stream.of(
                        clients,
                        cost("switch", threadNanos("switch")),
                        cost("servers", threadNanos("server")),
                        cost("engine threads", i -> (double) series.total(Metrics.ENGINE_THREADS_CPU_NANOS, i)))
                .filter(cost -> cost.late() > 0)
                .toList();
        FindingBuilder slowdown = finding(Cause.SLOWDOWN, true)
                .summary("the run lost %s of its speed as it went on, %s", percent(1 - after / before), reason(costs))
                .evidence("its first tenth did %,.0f op/s, and its last half %,.0f", before, after);
        if (!costs.isEmpty()) {
            String each = costs.stream().map(Cost::describe).collect(Collectors.joining(", "));
            slowdown.evidence("CPU time for an operation, in microseconds: %s", each);
        }
        if (clients.rose() && !run.isEmbedded()) {
            slowdown.evidence(
                    "The clients' work does not grow with the data, so batches shrank or the machine itself slowed.");
        }
        return Optional.of(slowdown.remedy(
                "Quote the run's length with its figure, or raise warmup until the report's series is level."));
    }

    private String reason(List<Cost> costs) {
        double hitsBefore = early.mean(series.hitRatio());
        double hitsAfter = late.mean(series.hitRatio());
        if (hitsBefore - hitsAfter >= SHIFT) {
            return "while the hit ratio fell from " + percent(hitsBefore) + " to " + percent(hitsAfter);
        }
        if (stalled(late) - stalled(early) >= SHIFT) {
            return "while RocksDB held up writes for longer";
        }
        return costs.stream()
                .filter(Cost::rose)
                .max(Comparator.comparingDouble(cost -> cost.late() - cost.early()))
                .map(cost -> "while an operation took more CPU time, most of all in the " + cost.part())
                .orElse("and no counter shows why");
    }

    private double stalled(Span span) {
        return span.sum(i -> (double) series.total(Metrics.ENGINE_STALL_NANOS, i)) / 1e9 / span.seconds();
    }

    private Cost cost(String part, IntToDoubleFunction nanos) {
        return new Cost(part, early.microsEach(nanos), late.microsEach(nanos));
    }

    private IntToDoubleFunction threadNanos(String kind) {
        List<RunSeries.OfRole> roles =
                series.roles().stream().filter(role -> role.kind().equals(kind)).toList();
        return interval -> (double) RunSeries.total(roles, Metrics.THREAD_CPU_NANOS, interval);
    }
}
