package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The CSV files. Each row begins with the columns that identify it, so that no file needs another to be plotted. */
final class CsvTables {
    static final List<String> SERIES = List.of(
            "seconds",
            "throughput",
            "p50",
            "p99",
            "max",
            "hitRatio",
            "gcPauseMillis",
            "diskBytes",
            "stalls",
            "snapshots");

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

    private static final String MARKS = "marks";

    private final List<ResultSource> sources;
    private final List<ResultSource.Run> runs;
    private final Set<String> varied = new LinkedHashSet<>();

    CsvTables(List<ResultSource> sources) {
        this.sources = sources;
        runs = ResultSource.runs(sources);
        sources.forEach(source -> source.json().path("points").forEach(point -> addNames(point.path("point"), varied)));
    }

    void points(Csv csv) throws IOException {
        csv.row(join(List.of("source", "label"), prefixed("point.", varied), FIGURE, List.of("error"), AFTER_ERROR));
        for (ResultSource source : sources) {
            for (JsonNode point : source.json().path("points")) {
                List<Object> key =
                        join(List.of(source.name(), point.path("label")), fields(point.path("point"), varied));
                JsonNode figures = point.path("figures");
                // A point that failed has no figures, but still gets a row.
                for (int i = 0; i < Math.max(1, figures.size()); i++) {
                    csv.row(join(
                            key,
                            paths(figures.path(i), FIGURE),
                            List.of(point.path("error")),
                            paths(figures.path(i), AFTER_ERROR)));
                }
            }
        }
    }

    void runs(Csv csv) throws IOException {
        csv.row(join(runHeader(), RUN));
        for (ResultSource.Run run : runs) {
            csv.row(join(key(run), paths(run.json(), RUN)));
        }
    }

    void servers(Csv csv) throws IOException {
        csv.row(join(runHeader(), List.of("server", "requests", MARKS)));
        for (ResultSource.Run run : runs) {
            JsonNode requests = run.json().path("serverOps");
            for (int server = 0; server < requests.size(); server++) {
                csv.row(join(key(run), List.of(server, requests.get(server)), marks(run)));
            }
        }
    }

    void series(Csv csv) throws IOException {
        Set<String> counters = new LinkedHashSet<>();
        runs.forEach(run -> addNames(run.json().at("/series/clients"), counters));
        csv.row(join(runHeader(), SERIES, prefixed("clients.", counters), List.of(MARKS)));
        for (ResultSource.Run run : runs) {
            JsonNode series = run.json().path("series");
            for (int i = 0; i < series.path("seconds").size(); i++) {
                csv.row(join(key(run), at(series, SERIES, i), at(series.path("clients"), counters, i), marks(run)));
            }
        }
    }

    void roles(Csv csv) throws IOException {
        Set<String> counters = new LinkedHashSet<>();
        runs.forEach(run -> run.json().at("/series/roles").forEach(role -> addNames(role.path("counters"), counters)));
        csv.row(join(runHeader(), List.of("kind", "index", "seconds"), counters, List.of(MARKS)));
        for (ResultSource.Run run : runs) {
            JsonNode seconds = run.json().at("/series/seconds");
            for (JsonNode role : run.json().at("/series/roles")) {
                List<Object> key = join(key(run), List.of(role.path("kind"), role.path("index")));
                for (int i = 0; i < seconds.size(); i++) {
                    csv.row(join(key, List.of(seconds.get(i)), at(role.path("counters"), counters, i), marks(run)));
                }
            }
        }
    }

    private List<Object> runHeader() {
        return join(List.of("source", "run"), prefixed("point.", varied), List.of("binding", "mode", "repeat"));
    }

    private List<Object> key(ResultSource.Run run) {
        return join(
                List.of(run.source().name(), run.number()),
                fields(run.json().path("point"), varied),
                fields(run.json(), List.of("binding", "mode", "repeat")));
    }

    private static List<JsonNode> marks(ResultSource.Run run) {
        return List.of(run.json().path(MARKS));
    }

    private static List<JsonNode> fields(JsonNode object, Collection<String> names) {
        return names.stream().map(object::path).toList();
    }

    private static List<JsonNode> paths(JsonNode object, List<String> paths) {
        return paths.stream()
                .map(path -> object.at("/" + path.replace('.', '/')))
                .toList();
    }

    private static List<JsonNode> at(JsonNode arrays, Collection<String> names, int index) {
        return names.stream().map(name -> arrays.path(name).path(index)).toList();
    }

    private static void addNames(JsonNode object, Set<String> names) {
        object.fieldNames().forEachRemaining(names::add);
    }

    private static List<String> prefixed(String prefix, Collection<String> names) {
        return names.stream().map(name -> prefix + name).toList();
    }

    private static List<Object> join(Collection<?>... parts) {
        List<Object> row = new ArrayList<>();
        Stream.of(parts).forEach(row::addAll);
        return row;
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }
}
