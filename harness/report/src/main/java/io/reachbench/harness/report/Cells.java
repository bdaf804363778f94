package io.reachbench.harness.report;

import io.reachbench.harness.report.Grid.Column;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.RunRecord.Latency;
import io.reachbench.metrics.Metric;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How figures are written in the tables of {@code compare} and {@code sweep}. */
public final class Cells {
    static final String NONE = "-";

    /** In the order in which they are shown. */
    static final List<RunMode> MODES = List.of(RunMode.SIMULATED, RunMode.UNCAPPED, RunMode.CAPPED, RunMode.ROTATION);

    private Cells() {}

    public static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    /** The columns that both tables have, without those that apply to none of {@code runs}. */
    static <T> List<Column<T>> figures(List<RunRecord> runs, Function<T, Figures> ofRow) {
        boolean paced = runs.stream().anyMatch(RunRecord::paced);
        boolean cached = runs.stream().anyMatch(RunRecord::cached);
        return List.of(
                new Column<>("op/s", ofRow.andThen(Cells::throughput)),
                new Column<>("p50", row -> latency(ofRow.apply(row), RunRecord::latencyMicros, Latency::p50)),
                new Column<>("p99", row -> latency(ofRow.apply(row), RunRecord::latencyMicros, Latency::p99)),
                new Column<>(
                        "p50 from due",
                        paced,
                        row -> latency(ofRow.apply(row), RunRecord::intendedLatencyMicros, Latency::p50)),
                new Column<>(
                        "p99 from due",
                        paced,
                        row -> latency(ofRow.apply(row), RunRecord::intendedLatencyMicros, Latency::p99)),
                new Column<>("hit ratio", cached, row -> share(ofRow.apply(row), RunRecord::hitRatio)));
    }

    static String share(Figures figures, ToDoubleFunction<RunRecord> share) {
        return figures.withheld().isPresent() ? NONE : percent(figures.median(share));
    }

    /** A client counter summed over the runs, if the binding has it. */
    static Optional<String> total(Figures figures, Metric counter) {
        return Optional.of(whole(figures.sum(run -> counter.in(run.client()))))
                .filter(total -> counter.isIn(figures.first().client()));
    }

    private static String throughput(Figures figures) {
        return figures.withheld().isPresent() ? "withheld" : withInterval(figures.throughput(), Cells::whole, "");
    }

    private static String latency(
            Figures figures, Function<RunRecord, @Nullable Latency> kind, ToDoubleFunction<Latency> percentile) {
        return figures.withheld().isPresent() || kind.apply(figures.first()) == null
                ? NONE
                : duration(figures.median(kind, percentile));
    }

    static String gain(Gain gain) {
        if (gain.estimate() == null) {
            return gain.equals(Gain.NOT_MEASURED)
                    ? NONE
                    : Objects.requireNonNull(gain.withheld()).words();
        }

        return withInterval(gain.estimate(), Cells::times, "x")
                + (gain.marks().isEmpty() ? "" : " (" + marks(gain.marks()) + ")");
    }

    public static String times(double gain) {
        return String.format(Locale.ROOT, gain < 10 ? "%.2f" : "%.1f", gain);
    }

    static String marks(List<RunMark> marks) {
        return marks.stream().map(RunMark::words).collect(Collectors.joining(", "));
    }

    static String window(RunRecord run) {
        int threads = run.plan().threads();
        return (threads == 1 ? "" : threads + " x ") + run.plan().window();
    }

    static String serverRate(RunRecord run) {
        return run.cap() == null ? NONE : whole((double) run.cap().rate());
    }

    static String words(String camelCase) {
        return camelCase.replaceAll("(?<=\\p{Lower})(?=\\p{Upper})", " ").toLowerCase(Locale.ROOT);
    }

    public static String capitalized(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, share > 0 && share < 0.1 ? "%.2f%%" : "%.1f%%", 100 * share);
    }

    public static String duration(double micros) {
        return micros < 1000
                ? String.format(Locale.ROOT, "%.0f us", micros)
                : String.format(Locale.ROOT, micros < 10_000 ? "%.2f ms" : "%,.1f ms", micros / 1000);
    }

    private static String withInterval(Estimate estimate, DoubleFunction<String> format, String unit) {
        Double low = estimate.low();
        Double high = estimate.high();
        return format.apply(estimate.median())
                + unit
                + (low == null || high == null ? "" : " [" + format.apply(low) + ", " + format.apply(high) + "]");
    }
}
