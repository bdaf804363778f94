package io.reachbench.harness.page;

import static io.reachbench.harness.page.JsonShape.FLAG;
import static io.reachbench.harness.page.JsonShape.NUMBER;
import static io.reachbench.harness.page.JsonShape.TEXT;
import static io.reachbench.harness.page.JsonShape.VALUE;
import static io.reachbench.harness.page.JsonShape.object;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import io.reachbench.harness.output.SecretFields;
import io.reachbench.harness.page.JsonShape.ListOf;
import io.reachbench.harness.page.JsonShape.MapOf;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** One {@code results.json}, in which every field that the report uses has been checked. */
public final class SavedResults {
    private static final int NEWEST_SCHEMA = 1;

    /** A tree of numbers takes about four times its text, and a collector needs as much again. */
    private static final int HEAP_PER_BYTE = 8;

    private static final JsonShape TEXTS = new ListOf(TEXT);
    private static final JsonShape NUMBERS = new ListOf(NUMBER);
    private static final JsonShape SETTINGS = new MapOf(VALUE);
    private static final JsonShape COUNTERS = new MapOf(NUMBERS);
    private static final JsonShape INTERVAL = object().with(NUMBER, "median", "low", "high", "min", "max");
    private static final JsonShape FIGURE = object().with(TEXT, "binding", "mode", "gainWithheld", "normalizedWithheld")
            .with(INTERVAL, "throughput", "gain")
            .with(NUMBER, "repeats", "p50", "p99", "hitRatio", "normalizedGain")
            .requiring("binding", "mode");
    private static final JsonShape POINT = object().with(SETTINGS, "point")
            .with(TEXT, "label", "error")
            .with(new ListOf(FIGURE), "figures")
            .requiring("point");
    private static final JsonShape GAIN = object().with(TEXT, "binding", "baseline", "normalizedFrom")
            .with(SETTINGS, "point")
            .with(TEXT, "uncappedWithheld", "cappedWithheld", "normalizedWithheld")
            .with(NUMBER, "uncapped", "capped", "normalized", "normalizedOperations")
            .requiring("binding");
    private static final JsonShape ROLE = object().with(TEXT, "kind")
            .with(NUMBER, "index")
            .with(COUNTERS, "counters")
            .requiring("kind");
    private static final JsonShape SERIES = object().with(NUMBERS, CsvTables.SERIES.toArray(String[]::new))
            .with(COUNTERS, "clients")
            .with(new ListOf(ROLE), "roles");
    private static final JsonShape DIAGNOSIS = object().with(TEXT, "cause", "summary", "remedy")
            .with(FLAG, "harnessLimited")
            .with(TEXTS, "evidence")
            .with(new ListOf(object().with(TEXT, "summary", "remedy").requiring("summary")), "also");
    private static final JsonShape RUN = object().with(
                    TEXT, "binding", "mode", "phase", "workload", "started", "intervalLog")
            .with(NUMBER, "repeat", "seconds", "operations", "failed", "missing", "throughput", "hitRatio")
            .with(NUMBER, "busiestShare", "normalizedThroughput")
            .with(FLAG, "interrupted", "incomplete")
            .with(NUMBERS, "serverOps")
            .with(TEXTS, "errors", "warnings", "unsafe", "losses")
            .with(SETTINGS, "point", "properties", "facts", "plan", "failureCauses")
            .with(new MapOf(NUMBER), "latencyMicros", "intendedLatencyMicros")
            .with(object().with(NUMBER, "target").with(FLAG, "missedTarget"), "schedule")
            .with(object().with(NUMBER, "rate", "utilization").with(FLAG, "saturated"), "cap")
            .with(new ListOf(object().with(NUMBER, "operations", "hitRatio").requiring("operations")), "hitCurve")
            .with(object().with(NUMBER, "p99Micros").with(FLAG, "met"), "search")
            .with(object().with(FLAG, "saturated"), "rotation")
            .with(SERIES, "series")
            .with(DIAGNOSIS, "diagnosis")
            .requiring("binding", "mode");
    private static final JsonShape FILE = object().with(TEXT, "title", "version", "commit")
            .with(FLAG, "interrupted")
            .with(TEXTS, "command", "warnings", "varied")
            .with(
                    object().with(TEXT, "os", "cpu", "java")
                            .with(NUMBER, "cores", "memoryBytes", "maxHeapBytes")
                            .with(TEXTS, "jvmOptions"),
                    "machine")
            .with(new ListOf(GAIN), "gains")
            .with(new ListOf(POINT), "points")
            .with(new ListOf(RUN), "runs")
            .requiring("runs");

    private final Path file;
    private final ObjectNode json;

    private SavedResults(Path file, ObjectNode json) {
        this.file = file;
        this.json = json;
    }

    /** Reads files for one report. Refuses at once those that the heap could not hold together. */
    public static List<SavedResults> readAll(List<Path> files, long heapBytes) {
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
        return files.stream().map(SavedResults::read).toList();
    }

    /** @throws BadInputException naming the file and what is wrong with it */
    public static SavedResults read(Path file) {
        try {
            if (!(parse(file) instanceof ObjectNode json)
                    || !json.path("schema").isIntegralNumber()) {
                throw new BadInputException("it has no schema number, so it is not a results.json of ReachBench");
            }
            if (json.get("schema").doubleValue() > NEWEST_SCHEMA) {
                throw new BadInputException("it has schema " + json.get("schema") + ", and this version reads up to "
                        + NEWEST_SCHEMA + ". Use a newer ReachBench");
            }
            FILE.check(json, "");
            // Version 0.2.0 saved secrets as they were given, and hashed them into the fingerprint.
            SecretFields.mask(json).remove("fingerprint");
            PointDefaults.complete(json);
            return new SavedResults(file, json);
        } catch (BadInputException e) {
            throw new BadInputException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    Path file() {
        return file;
    }

    ObjectNode json() {
        return json;
    }

    private static JsonNode parse(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode json = new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(in);
            if (json.isMissingNode()) {
                throw new BadInputException("it is empty");
            }
            return json;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            boolean cut = e instanceof JsonEOFException
                    || String.valueOf(e.getOriginalMessage()).contains("end-of-input");
            throw new BadInputException(
                    cut ? "the JSON is cut off" + where : "bad JSON" + where + ": " + e.getOriginalMessage(), e);
        } catch (NoSuchFileException e) {
            throw new BadInputException("no such file", e);
        } catch (IOException e) {
            throw new BadInputException(FileErrors.reason(e), e);
        }
    }
}
