package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.interop.BlockingClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of data that release 0.2.0 stored opens whole. The README beside the files says how they were made. */
class StoredDataTest {
    private static final String LOADED = "recordcount=30 fieldcount=2 fieldlength=40 dataintegrity=true";
    private static final Pattern CSV_CELL = Pattern.compile("(?:^|(?<=,))(?:\"(?:[^\"]|\"\")*\"|[^,]*)");

    /** The fingerprint is dropped, since it may hash a secret. The page leaves the others to the files beside it. */
    private static final Set<String> NOT_IN_THE_PAGE = Set.of("fingerprint", "intervalLog", "roles", "sessions");

    @TempDir
    Path directory;

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "rack, farreach, servers=3 partition=range",
        "direct, direct, servers=2",
        "embedded, embedded, wal=on",
        "rocksdb-log, nocache, servers=2",
        "external-log, nocache, servers=2 wal=external",
        "raft, raft, engine=memory",
        "morphling, morphling, morphling.groups=2"
    })
    void aDataDirectoryHasEveryRecordAndServesARun(String name, String binding, String properties) throws IOException {
        assertWholeAndUsable(binding, properties, unpack(name));
    }

    @Test
    void aSavedSnapshotIsRestoredWithEveryRecordAndServesARun() throws IOException {
        Path file = directory.resolve("saved.snapshot");
        try (InputStream in = open("saved.snapshot")) {
            Files.copy(in, file);
        }
        Path data = directory.resolve("data");

        assertThat(ycsb("snapshot restore nocache {} -p servers=3 -p datadir={}", file, data)
                        .exits(0)
                        .out())
                .contains("Restored 34 records");
        assertWholeAndUsable("nocache", "servers=3", data);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "compare", "sweep"})
    void resultsGiveAReportWithEveryFigureThatTheyHad(String name) throws IOException {
        Path then = unpack(name);
        Path now = directory.resolve("report");

        ycsb("report {} --out {}", then.resolve("results.json"), now).exits(0);

        for (String table : List.of("points.csv", "runs.csv", "series.csv", "servers.csv", "roles.csv")) {
            assertThat(columns(now.resolve(table))).as(table).containsAllEntriesOf(columns(then.resolve(table)));
        }
        try (Stream<Path> logs = Files.list(then.resolve("histograms"))) {
            assertThat(logs.toList())
                    .isNotEmpty()
                    .allSatisfy(
                            log -> assertThat(now.resolve(then.relativize(log))).hasSameTextualContentAs(log));
        }
        String page = Files.readString(now.resolve("report.html"));
        String opening = "id=\"results\">";
        ObjectMapper json = new ObjectMapper();
        assertContains(
                json.readTree(page.substring(page.indexOf(opening) + opening.length()))
                        .get(0),
                json.readTree(then.resolve("results.json").toFile()),
                "");
    }

    private static void assertContains(JsonNode actual, JsonNode expected, String path) {
        if (expected.isObject()) {
            expected.properties().stream()
                    .filter(field -> !NOT_IN_THE_PAGE.contains(field.getKey()))
                    .forEach(field ->
                            assertContains(actual.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
        } else if (expected.isArray()) {
            assertThat(actual.size()).as(path).isEqualTo(expected.size());
            for (int i = 0; i < expected.size(); i++) {
                assertContains(actual.get(i), expected.get(i), path + "/" + i);
            }
        } else if (expected.isFloatingPointNumber()) {
            assertThat(actual.asDouble(Double.NaN)).as(path).isEqualTo(expected.asDouble());
        } else {
            assertThat(actual.asText()).as(path).isEqualTo(expected.asText());
        }
    }

    private static Map<String, List<String>> columns(Path csv) throws IOException {
        List<List<String>> rows = Files.readAllLines(csv).stream()
                .map(line ->
                        CSV_CELL.matcher(line).results().map(MatchResult::group).toList())
                .toList();
        assertThat(rows).hasSizeGreaterThan(1);
        Map<String, List<String>> columns = new HashMap<>();
        for (List<String> row : rows.subList(1, rows.size())) {
            for (int i = 0; i < rows.get(0).size(); i++) {
                columns.computeIfAbsent(rows.get(0).get(i), name -> new ArrayList<>())
                        .add(row.get(i));
            }
        }
        return columns;
    }

    /** The second start reads what the first one left, after any recovery. */
    private static void assertWholeAndUsable(String binding, String properties, Path data) {
        List<String> assignments = List.of((LOADED + " " + properties).split(" ", -1));
        Settings settings = Settings.empty().with("datadir", data.toString());
        for (String assignment : assignments) {
            settings = settings.with(assignment.split("=", 2)[0], assignment.split("=", 2)[1]);
        }
        CoreWorkload workload = new CoreWorkload(settings);
        try (Deployment deployment = Catalog.installed().binding(binding).deploy(settings, workload, warning -> {});
                BlockingClient client = new BlockingClient(deployment, 0)) {
            assertThat(scan(client, "usertable")).isEqualTo(usertable(workload));
            assertThat(scan(client, "other")).isEqualTo(Map.of("bare", Map.of("field0", "elsewhere")));
        }

        String reads = " -p operationcount=30 -p readproportion=1 -p updateproportion=0 -p datadir={}"
                + " -p requestdistribution=sequential -p ";
        assertThat(ycsb("run " + binding + reads + String.join(" -p ", assignments), data)
                        .exits(0)
                        .out())
                .contains("[VERIFY], Return=OK, 30");
    }

    private static Map<String, Map<String, String>> usertable(CoreWorkload workload) {
        Map<String, Map<String, String>> records = new TreeMap<>(Map.of(
                "bare", Map.of("field0", "alone"),
                "changed", Map.of("field0", "new", "field1", "kept", "colour", "red"),
                "long", Map.of("field0", "0123456789".repeat(300))));
        for (byte[] bytes : workload.sampleKeys()) {
            String key = new String(bytes, StandardCharsets.UTF_8);
            records.put(key, Map.of("field0", loadedValue(key, "field0"), "field1", loadedValue(key, "field1")));
        }
        assertThat(records).hasSize(33);
        return records;
    }

    private static String loadedValue(String key, String field) {
        String value = key + ":" + field;
        while (value.length() < 40) {
            value += ":";
            value += value.hashCode();
        }
        return value.substring(0, 40);
    }

    private static Map<String, Map<String, String>> scan(BlockingClient client, String table) {
        client.prepare(Operation.Kind.SCAN, table, "!").limitScan(100);
        Operation scan = client.call();
        assertThat(scan.status()).isEqualTo(Status.OK);
        Map<String, Map<String, String>> records = new TreeMap<>();
        for (int i = 0; i < scan.resultCount(); i++) {
            Row row = scan.result(i);
            Map<String, String> fields = new TreeMap<>();
            for (int field = 0; field < row.fieldCount(); field++) {
                fields.put(row.name(field), row.value(field).toString());
            }
            records.put(row.key().toString(), fields);
        }
        return records;
    }

    private Path unpack(String name) throws IOException {
        Path folder = Files.createDirectory(directory.resolve(name));
        try (ZipInputStream zip = new ZipInputStream(open(name + ".zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (entry.isDirectory()) {
                    Files.createDirectories(folder.resolve(entry.getName()));
                } else {
                    Files.copy(zip, folder.resolve(entry.getName()));
                }
            }
        }
        return folder;
    }

    private static InputStream open(String name) {
        return Objects.requireNonNull(StoredDataTest.class.getResourceAsStream("/stored-0.2.0/" + name), name);
    }
}
