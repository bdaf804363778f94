package io.reachbench.harness.report.diff;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.report.Cells;
import io.reachbench.harness.report.MarkupTable;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.PointRecord;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.RunRecord;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two result files, figure by figure. */
public final class ResultsDiff {
    private static final List<String> SETUP_HEADINGS = List.of("differs in", "", "OLD", "NEW");
    private static final int FIRST_NUMBER = 4;
    private static final int LAST_NUMBER = 8;

    private final List<FigureChange> changes;
    private final List<List<String>> setup;
    private final double tolerance;

    /** Throws {@link BadInputException} if the files have no figure in common. */
    public ResultsDiff(ResultsFile old, ResultsFile now, double tolerance) {
        this.tolerance = tolerance;
        Map<Sample.Key, Sample> before = Sample.of(old);
        Map<Sample.Key, Sample> after = Sample.of(now);
        Set<Point> failed = now.points().stream()
                .filter(point -> point.error() != null)
                .map(PointRecord::point)
                .collect(Collectors.toSet());
        if (before.keySet().stream().noneMatch(key -> after.containsKey(key) || failed.contains(key.point()))) {
            throw new BadInputException("they have no point, mode and binding in common");
        }
        boolean moved =
                !MachineDescription.processorOf(old.machine()).equals(MachineDescription.processorOf(now.machine()));
        changes = Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(key -> FigureChange.of(
                        key, before.get(key), after.get(key), failed.contains(key.point()), moved, tolerance))
                .toList();
        setup = SetupDifferences.of(old, now);
    }

    /** {@link Verdict#REGRESSION}, {@link Verdict#UNCLEAR}, or another if there is no regression. */
    public Verdict verdict() {
        Verdict first = changes.stream()
                .map(FigureChange::verdict)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return first == Verdict.NOT_JUDGED ? Verdict.UNCLEAR : first;
    }

    public void print(PrintWriter out, boolean markdown) {
        List<String> headings = List.of(
                "point", "mode", "binding", "figure", "OLD", "NEW", "repeats", "change", "95% interval", "verdict");
        print(out, markdown, headings, changes.stream().map(ResultsDiff::row).toList());
        if (!setup.isEmpty()) {
            print(out, markdown, SETUP_HEADINGS, setup);
        }
        out.println((setup.isEmpty() ? "The settings, the build and the machine are the same. " : "") + conclusion());
    }

    private String conclusion() {
        String limit = BigDecimal.valueOf(tolerance)
                        .movePointRight(2)
                        .round(new MathContext(6))
                        .stripTrailingZeros()
                        .toPlainString()
                + "%";
        Verdict verdict = verdict();
        long count =
                changes.stream().filter(change -> change.verdict() == verdict).count();
        String figures = count + (count == 1 ? " figure" : " figures");
        return switch (verdict) {
            case REGRESSION -> "Regression: " + figures + " failed, or got worse by more than " + limit + ".";
            case UNCLEAR ->
                count == 0
                        ? "Cannot tell: OLD has no figure to compare with."
                        : "Too noisy to tell: " + figures + " may have got worse by more than " + limit
                                + ". Measure both with --until, one soon after the other.";
            case BETTER, WITHIN, NOT_JUDGED -> "No regression beyond " + limit + ".";
        };
    }

    /** Leaves out the columns that are empty. */
    private static void print(PrintWriter out, boolean markdown, List<String> headings, List<List<String>> rows) {
        List<Integer> kept = IntStream.range(0, headings.size())
                .filter(i -> rows.stream().anyMatch(row -> !row.get(i).isEmpty()))
                .boxed()
                .toList();
        MarkupTable table = new MarkupTable(
                kept.stream()
                        .map(i ->
                                new MarkupTable.Heading(headings.get(i), i >= FIRST_NUMBER && i <= LAST_NUMBER, false))
                        .toList(),
                rows.stream().map(row -> kept.stream().map(row::get).toList()).toList());
        out.println(markdown ? table.markdown() : table.plain());
    }

    private static List<String> row(FigureChange change) {
        Sample.Key key = change.key();
        Sample old = change.old();
        Sample now = change.now();
        Shift shift = old == null || now == null || old.isRaised() || now.isRaised() ? null : change.shift();
        return List.of(
                key.point().label(),
                Objects.toString(key.mode(), ""),
                key.binding(),
                switch (key.kind()) {
                    case THROUGHPUT -> "op/s";
                    case P50 -> "p50";
                    case P99 -> "p99";
                    case HIT_RATIO -> "hit ratio";
                    case GAIN -> "gain over " + key.baseline();
                    case NORMALIZED_GAIN -> "normalized gain";
                },
                value(old),
                value(now),
                change.shift() == null || old == null || now == null
                        ? ""
                        : old.values().length + ", " + now.values().length,
                shift == null ? "" : signed(shift.factor()),
                shift == null || !shift.hasInterval()
                        ? ""
                        : "[" + signed(shift.low()) + ", " + signed(shift.high()) + "]",
                Stream.of(change.verdict().toString(), change.note())
                        .filter(words -> !words.isEmpty())
                        .collect(Collectors.joining(": ")));
    }

    private static String value(@Nullable Sample sample) {
        if (sample == null || sample.withheld() != null) {
            return sample == null
                    ? "-"
                    : Objects.requireNonNull(sample.withheld()).words();
        }
        return switch (sample.key().kind()) {
            case THROUGHPUT -> Cells.whole(sample.median());
            case P50, P99 -> Cells.duration(sample.median());
            case HIT_RATIO -> Cells.percent(new Figures(sample.runs()).median(RunRecord::hitRatio));
            case GAIN, NORMALIZED_GAIN -> Cells.times(sample.median()) + "x";
        };
    }

    private static String signed(double factor) {
        return String.format(Locale.ROOT, "%+.1f%%", 100 * (factor - 1));
    }
}
