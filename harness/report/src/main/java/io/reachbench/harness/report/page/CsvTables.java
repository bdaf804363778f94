package io.reachbench.harness.report.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.reachbench.harness.report.page.ResultSource.Run;
import io.reachbench.harness.results.PointRecord;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.harness.results.RunSeries;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CSV files. Each row begins with the columns that identify it, so that no file needs another to be plotted. */
final class CsvTables {
    // A column is named by its field's path in results.json.
    private static final List<String> FIGURE = words("""
            binding mode repeats throughput.median throughput.low throughput.high throughput.min throughput.max
            p50 p99 hitRatio gain.median gain.low gain.high gain.min gain.max gainWithheld normalizedGain normalizedWithheld""");
    private static final List<String> AFTER_ERROR = words("""
            withheld marks gainMarks normalizedMarks unsafe latencyMicros.p50 latencyMicros.p99
            intendedLatencyMicros.p50 intendedLatencyMicros.p99""");
    private static final List<String> RUN = words("""
            phase started seconds interrupted operations failed missing throughput hitRatio busiestShare
            normalizedThroughput cap.rate cap.utilization cap.saturated latencyMicros.mean latencyMicros.p50
            latencyMicros.p95 latencyMicros.p99 latencyMicros.p999 latencyMicros.max intendedLatencyMicros.p50
            intendedLatencyMicros.p99 schedule.target schedule.missedTarget plan.threads plan.window plan.seed
            search.p99Micros search.met rotation.saturated
            diagnosis.cause diagnosis.harnessLimited diagnosis.summary unsafe warnings errors
            withheld marks losses commit machine.cpu machine.cores""");

    /** Every array of a run's series that has a number for each interval. */
    private static final List<String> SERIES = ResultsJson.object(RunSeries.NONE)
            .remove(List.of("clients", "roles"))
            .propertyStream()
            .map(Map.Entry::getKey)
            .toList();

    private record PointRow(String source, PointRecord point, JsonNode figure) {}

    /** @param part of the run, and {@code index} the server or the interval, that the row is about */
    private record RunRow(Run run, JsonNode part, int index) {}

    private final List<ResultSource> sources;
    private final List<Run> runs;
    private final Set<String> varied = new LinkedHashSet<>();

    CsvTables(List<ResultSource> sources) {
        this.sources = sources;
        runs = ResultSource.runs(sources);
        sources.stream()
                .flatMap(source -> source.file().points().stream())
                .forEach(point -> varied.addAll(point.point().values().keySet()));
    }

    void points(Writer out) throws IOException {
        new Csv<PointRow>()
                .column("source", PointRow::source)
                .column("label", row -> row.point().label())
                .columns(
                        "point.",
                        varied,
                        (row, name) -> row.point().point().values().get(name))
                .columns("", FIGURE, (row, path) -> at(row.figure(), path))
                .column("error", row -> row.point().error())
                .columns("", AFTER_ERROR, (row, path) -> at(row.figure(), path))
                .write(out, sources, source -> source.file().points().stream().flatMap(point -> rows(source, point)));
    }

    void runs(Writer out) throws IOException {
        Set<String> ofPrograms = new TreeSet<>();
        runs.forEach(run -> ofPrograms.addAll(run.record().programCounters().keySet()));
        runColumns()
                .columns("", RUN, (row, path) -> at(row.part(), path))
                .columns(
                        "",
                        ofPrograms,
                        (row, name) -> row.run().record().programCounters().get(name))
                .write(out, runs, run -> rows(run, run.record(), 1));
    }

    void servers(Writer out) throws IOException {
        runColumns()
                .column("server", RunRow::index)
                .column("requests", row -> row.part().get(row.index()))
                .column("marks", row -> row.run().marks())
                .write(
                        out,
                        runs,
                        run -> rows(
                                run,
                                run.record().serverOps(),
                                run.record().serverOps().size()));
    }

    void series(Writer out) throws IOException {
        Set<String> counters = new LinkedHashSet<>();
        runs.forEach(run -> counters.addAll(seriesOf(run).clients().keySet()));
        runColumns()
                .columns("", SERIES, (row, name) -> row.part().path(name).get(row.index()))
                .columns(
                        "clients.",
                        counters,
                        (row, name) -> row.part().path("clients").path(name).get(row.index()))
                .column("marks", row -> row.run().marks())
                .write(out, runs, run -> rows(run, seriesOf(run), seriesOf(run).size()));
    }

    void roles(Writer out) throws IOException {
        Set<String> counters = new LinkedHashSet<>();
        runs.forEach(run -> seriesOf(run)
                .roles()
                .forEach(role -> counters.addAll(role.counters().keySet())));
        runColumns()
                .columns("", List.of("kind", "index"), (row, name) -> row.part().get(name))
                .column("seconds", row -> seriesOf(row.run()).seconds().get(row.index()))
                .columns(
                        "",
                        counters,
                        (row, name) -> row.part().path("counters").path(name).get(row.index()))
                .column("marks", row -> row.run().marks())
                .write(
                        out,
                        runs,
                        run -> seriesOf(run).roles().stream()
                                .flatMap(role -> rows(run, role, seriesOf(run).size())));
    }

    private Csv<RunRow> runColumns() {
        return new Csv<RunRow>()
                .column("source", row -> row.run().source())
                .column("run", row -> row.run().number())
                .columns(
                        "point.",
                        varied,
                        (row, name) -> row.run().record().point().values().get(name))
                .column("binding", row -> row.run().record().binding())
                .column("mode", row -> row.run().record().mode().toString())
                .column("repeat", row -> row.run().record().repeat());
    }

    /** A point that failed has no figures, but still gets a row. */
    private static Stream<PointRow> rows(ResultSource source, PointRecord point) {
        List<JsonNode> figures = point.figures().isEmpty() ? List.of(MissingNode.getInstance()) : source.figures(point);
        return figures.stream().map(figure -> new PointRow(source.name(), point, figure));
    }

    private static Stream<RunRow> rows(Run run, Object part, int count) {
        JsonNode json = ResultsJson.tree(part);
        return IntStream.range(0, count).mapToObj(index -> new RunRow(run, json, index));
    }

    private static RunSeries seriesOf(Run run) {
        return run.record().series();
    }

    private static JsonNode at(JsonNode object, String path) {
        return object.at("/" + path.replace('.', '/'));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }
}
