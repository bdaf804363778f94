package io.reachbench.harness.report;

import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.RunMark;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;

/** How figures are written in the tables of {@code compare} and {@code sweep}. */
public final class Cells {
    static final List<String> HEADINGS = List.of("op/s", "p50", "p99", "p50 from due", "p99 from due", "hit ratio");
    static final String NONE = "-";

    private Cells() {}

    public static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    /** What goes under {@link #HEADINGS}. */
    static List<String> figures(Figures figures) {
        if (figures.withheld().isPresent()) {
            return List.of("withheld", NONE, NONE, NONE, NONE, NONE);
        }
        boolean paced = figures.first().paced();
        return List.of(
                withInterval(figures.throughput(), Cells::whole, ""),
                duration(figures.median("/latencyMicros/p50")),
                duration(figures.median("/latencyMicros/p99")),
                paced ? duration(figures.median("/intendedLatencyMicros/p50")) : NONE,
                paced ? duration(figures.median("/intendedLatencyMicros/p99")) : NONE,
                percent(figures.median("/hitRatio")));
    }

    /** Takes those of {@link #HEADINGS} out of the grid that apply to none of its runs. */
    static void keepWhatApplies(Grid grid, List<SavedRun> runs) {
        boolean paced = runs.stream().anyMatch(SavedRun::paced);
        grid.keepIf(paced, "p50 from due");
        grid.keepIf(paced, "p99 from due");
        grid.keepIf(runs.stream().anyMatch(SavedRun::cached), "hit ratio");
    }

    static String gain(Gain gain) {
        if (gain instanceof Gain.Ratio ratio) {
            return withInterval(
                            ratio.estimate(),
                            value -> String.format(Locale.ROOT, value < 10 ? "%.2f" : "%.1f", value),
                            "x")
                    + (ratio.marks().isEmpty() ? "" : " (" + marks(ratio.marks()) + ")");
        }
        return gain.equals(Gain.NOT_MEASURED)
                ? NONE
                : ((Gain.Withheld) gain).why().words();
    }

    static String marks(List<RunMark> marks) {
        return marks.stream().map(RunMark::words).collect(Collectors.joining(", "));
    }

    static String window(SavedRun run) {
        int threads = (int) run.number("/plan/threads");
        return (threads == 1 ? "" : threads + " x ") + (int) run.number("/plan/window");
    }

    static String words(String camelCase) {
        return camelCase.replaceAll("(?<=\\p{Lower})(?=\\p{Upper})", " ").toLowerCase(Locale.ROOT);
    }

    static String capitalized(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, share > 0 && share < 0.1 ? "%.2f%%" : "%.1f%%", 100 * share);
    }

    static String duration(double micros) {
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
