package io.reachbench.harness.report.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.BadInputException;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.GainRecord;
import io.reachbench.harness.results.PointRecord;
import io.reachbench.harness.results.PointRecord.Medians;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.RunRecord.Latency;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A result file, under a short name that tells it from the others in the same report. */
public record ResultSource(String name, ResultsFile file) {
    /** Numbers in a tree or in records take about four times their text, and a collector needs as much again. */
    private static final int HEAP_PER_BYTE = 8;

    /** A run, with the number from 1 that the page, the tables and the histogram logs all give it. */
    record Run(String source, int number, RunRecord record, JsonNode marks) {}

    /** What the report shows beside a figure of the file. */
    private record Details(
            @Nullable RunMark normalizedWithheld,
            List<String> unsafe,
            @Nullable Percentiles latencyMicros,
            @Nullable Percentiles intendedLatencyMicros) {}

    private record Percentiles(double p50, double p99) {}

    /** Reads files for one report. Refuses at once those that the heap could not hold together. */
    public static List<ResultSource> read(List<Path> files, long heapBytes) {
        long bytes = files.stream().mapToLong(file -> file.toFile().length()).sum();
        if (bytes > heapBytes / HEAP_PER_BYTE) {
            throw new BadInputException(String.format(
                    Locale.ROOT,
                    "a report of %,d MB of results needs a heap of %,d MB, and this one has %,d MB. Give -jvm-args -Xmx%dg",
                    bytes >> 20,
                    (bytes * HEAP_PER_BYTE) >> 20,
                    heapBytes >> 20,
                    ((bytes * (HEAP_PER_BYTE + 1)) >> 30) + 1));
        }
        return read(files);
    }

    public static List<ResultSource> read(List<Path> files) {
        List<String> names = files.stream().map(ResultSource::name).toList();
        List<ResultSource> sources = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String suffix = Collections.frequency(names, names.get(i)) > 1 ? " #" + (i + 1) : "";
            sources.add(new ResultSource(names.get(i) + suffix, ResultsJson.read(files.get(i))));
        }
        return sources;
    }

    static List<Run> runs(List<ResultSource> sources) {
        List<Run> runs = new ArrayList<>();
        for (ResultSource source : sources) {
            for (RunRecord run : source.file.runs()) {
                runs.add(new Run(source.name, runs.size() + 1, run, ResultsJson.tree(run.marks())));
            }
        }
        return runs;
    }

    /** The point's figures as JSON, each with its {@link Details}. */
    List<JsonNode> figures(PointRecord point) {

        List<JsonNode> figures = new ArrayList<>();
        for (Medians figure : point.figures()) {
            RunMark normalizedWithheld = file.gains().stream()
                    .filter(gain -> gain.binding().equals(figure.binding())
                            && point.point().equals(gain.point()))
                    .findFirst()
                    .map(GainRecord::normalizedWithheld)
                    .orElse(null);
            Figures own = new Figures(file.runs().stream()
                    .filter(run -> run.mode() == figure.mode() && run.binding().equals(figure.binding()))
                    .filter(run -> run.point().equals(point.point()))
                    .toList());
            List<String> unsafe = own.runs().stream()
                    .flatMap(run -> run.unsafe().stream())
                    .distinct()
                    .toList();
            boolean shown = figure.withheld() == null && !own.runs().isEmpty();
            Details details = new Details(
                    normalizedWithheld,
                    unsafe,
                    shown ? percentiles(own, RunRecord::latencyMicros) : null,
                    shown && own.first().paced() ? percentiles(own, RunRecord::intendedLatencyMicros) : null);
            figures.add(ResultsJson.object(figure).setAll(ResultsJson.object(details)));
        }
        return figures;
    }

    private static Percentiles percentiles(Figures figures, Function<RunRecord, @Nullable Latency> kind) {
        return new Percentiles(figures.median(kind, Latency::p50), figures.median(kind, Latency::p99));
    }

    /** Nearly every file is called results.json, and then its folder's name says more. */
    private static String name(Path file) {
        Path path = file.toAbsolutePath().normalize();
        int last = path.getNameCount() - 1;
        return last > 0 && path.endsWith(ResultsJson.FILE_NAME)
                ? path.getName(last - 1).toString()
                : String.valueOf(path.getFileName()).replaceFirst("\\.json$", "");
    }
}
