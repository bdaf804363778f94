package io.reachbench.harness.report;

import io.reachbench.harness.experiment.Estimate;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.Gain;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.SavedRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** How figures are written in the tables of {@code compare} and {@code sweep}. */
final class Cells {
    private Cells() {}

    static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    static String throughput(Figures figures) {
        return withInterval(figures.throughput(), Cells::whole, "");
    }

    static String gain(Gain gain) {
        if (gain instanceof Gain.Ratio ratio) {
            return withInterval(
                    ratio.estimate(), value -> String.format(Locale.ROOT, value < 10 ? "%.2f" : "%.1f", value), "x");
        }
        return switch ((Gain.Withheld) gain) {
            case NOT_MEASURED -> "-";
            case INTERRUPTED -> "interrupted";
            case FAILED -> "failed";
            case NOT_SATURATED -> "not saturated";
            case NOT_SERVER_BOUND -> "not server-bound";
            case MISSED_P99 -> "missed p99";
        };
    }

    static String marks(Figures figures) {
        List<String> marks = new ArrayList<>();
        if (figures.any(SavedRun::interrupted)) {
            marks.add("interrupted");
        } else if (figures.any(run -> !run.saturated() && !(run.mode() == Mode.CAPPED && run.paced()))) {
            marks.add("not saturated");
        }
        if (figures.any(run -> !run.failures().isEmpty())) {
            marks.add("failed");
        }
        if (figures.any(SavedRun::incomplete)) {
            marks.add("incomplete");
        }
        if (figures.any(SavedRun::tooShort)) {
            marks.add("too short");
        }
        if (figures.any(SavedRun::missedTarget)) {
            marks.add("missed target");
        }
        if (figures.any(SavedRun::missedP99)) {
            marks.add("missed p99");
        }
        if (figures.any(run -> !run.list("unsafe").isEmpty())) {
            marks.add("unsafe");
        }
        return String.join(", ", marks);
    }

    static String window(SavedRun run) {
        int threads = (int) run.number("/plan/threads");
        return (threads == 1 ? "" : threads + " x ") + (int) run.number("/plan/window");
    }

    static String words(String camelCase) {
        return camelCase.replaceAll("(?<=\\p{Lower})(?=\\p{Upper})", " ").toLowerCase(Locale.ROOT);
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
