package io.reachbench.harness.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.report.page.ReportPage;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints an analysis, and saves it with its page. */
public final class AnalysisOutput {
    private AnalysisOutput() {}

    /** All but the advice. */
    public static void print(Analysis analysis, PrintWriter out) {
        Analysis.Skew skew = analysis.skew();
        line(out, "Workload", "%s", analysis.workload());
        line(
                out,
                "Requests",
                "%,d, to %s%,d keys",
                analysis.requests(),
                analysis.sampled() ? "about " : "",
                analysis.distinctKeys());
        line(
                out,
                "Mix",
                "%s",
                analysis.mix().entrySet().stream()
                        .map(kind ->
                                percent(kind.getValue()) + " " + kind.getKey().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", ")));
        sizes(out, "Key bytes", analysis.keyBytes());
        sizes(out, "Value bytes", analysis.valueBytes());
        line(
                out,
                "Skew",
                "%sthe hottest key has %s of the requests, and the busiest of %d servers %s",
                skew.exponent() == null ? "" : String.format(Locale.ROOT, "Zipf exponent %.2f; ", skew.exponent()),
                percent(skew.hottestKeyShare()),
                analysis.rack().servers(),
                percent(skew.busiestServerShare()));
        line(out, "One-hit keys", "%s of the keys", percent(analysis.oneHitShare()));
        line(
                out,
                "Fit a slot",
                "%s of the requests, in %d bytes",
                percent(analysis.slotShare()),
                analysis.rack().slotBytes());
        out.printf(
                "%n%9s  %-26s  %s%n",
                "",
                "Hit ratio, any size",
                analysis.gains().isEmpty() ? "" : "Normalized gain: hot keys known (learned)");
        out.printf(
                "%9s  %7s %9s %8s  %s%n",
                "Slots",
                "LRU",
                "Best set",
                "Optimum",
                analysis.gains().isEmpty() ? "" : "Read cache          Write-back cache");
        Analysis.Curves curves = analysis.curves();
        for (int i = 0; i < curves.lru().size(); i++) {
            Analysis.Gain gain =
                    analysis.gains().isEmpty() ? null : analysis.gains().get(i);
            out.printf(
                    Locale.ROOT,
                    "%,9d  %7s %9s %8s  %-19s %s%n",
                    curves.lru().get(i).slots(),
                    ratio(curves.lru().get(i)),
                    ratio(curves.fixed().get(i)),
                    ratio(curves.optimal().get(i)),
                    gain == null ? "" : gains(gain.readCache(), gain.learnedReadCache()),
                    gain == null ? "" : gains(gain.writeBackCache(), gain.learnedWriteBackCache()));
        }
        if (analysis.sampled()) {
            out.println(
                    "It sampled, since there are too many keys to keep: LRU, the mix and the sizes are exact, and the rest are estimates.");
        }
        out.println();
    }

    private static void line(PrintWriter out, String name, String format, Object... values) {
        out.printf("%-13s %s%n", name, String.format(Locale.ROOT, format, values));
    }

    private static void sizes(PrintWriter out, String name, Analysis.Sizes bytes) {
        line(
                out,
                name,
                "mean %,.1f, median %,d, p90 %,d, p99 %,d, most %,d",
                bytes.mean(),
                bytes.p50(),
                bytes.p90(),
                bytes.p99(),
                bytes.max());
    }

    /** Rounds as C and Python do, so that other tools print the same digits. */
    private static BigDecimal ratio(Analysis.Point point) {
        return new BigDecimal(point.hitRatio()).setScale(4, RoundingMode.HALF_EVEN);
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    private static String gains(@Nullable Double known, @Nullable Double learned) {
        return times(known) + " (" + times(learned) + ")";
    }

    private static String times(@Nullable Double gain) {
        return gain == null ? "all hit" : String.format(Locale.ROOT, "%.2fx", gain);
    }

    /** Returns the page. */
    public static Path save(Analysis analysis, Path folder) {
        JsonNode json = ResultsJson.tree(analysis);
        Path page = folder.resolve("report.html");
        try (Writer out = Files.newBufferedWriter(page)) {
            Files.writeString(folder.resolve("analysis.json"), json.toPrettyString() + "\n");
            ReportPage.writeAnalysis(json, out);
        } catch (IOException e) {
            throw new RunFailedException("cannot write the analysis in " + folder + ": " + FileErrors.reason(e), e);
        }
        return page;
    }
}
