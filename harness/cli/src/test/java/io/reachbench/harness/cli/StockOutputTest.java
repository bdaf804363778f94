package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import site.ycsb.BasicDB;
import site.ycsb.ByteIterator;

/** Runs YCSB's own client and ours with the same options on like stores, and reads both outputs with one parser. */
@Tag("slow")
class StockOutputTest {
    private static final String MIX = "-p workload=site.ycsb.workloads.CoreWorkload -p recordcount=10"
            + " -p operationcount=500 -p updateproportion=0.5 -p readmodifywriteproportion=0.5 -p insertproportion=0.5";
    private static final Pattern ROW = Pattern.compile("\\[(.+)], (.+), -?\\d+(\\.\\d+(E-?\\d+)?)?");
    private static final Pattern SAMPLE = Pattern.compile("([\\w-]+),\\d{13},\\d+|[\\w-]+ latency raw data: .*");
    private static final Pattern STATUS_LINE = Pattern.compile("tag\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d:\\d{3}"
            + " \\d+ sec: 500 operations; [\\d.]+ current ops/sec; (\\[[\\w-]+: Count=\\d+, Max=\\d+, Min=\\d+,"
            + " Avg=[\\d.]+, 90=\\d+, 99=\\d+, 99.9=\\d+, 99.99=\\d+] )+");

    @TempDir
    Path folder;

    /** Has half of the records, and none whose values are checked. */
    public static final class StockStore extends BasicDB {
        @Override
        public site.ycsb.Status read(String table, String key, Set<String> fields, Map<String, ByteIterator> result) {
            return has(key, getProperties().containsKey("dataintegrity"))
                    ? site.ycsb.Status.OK
                    : site.ycsb.Status.NOT_FOUND;
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-p measurement.interval=both -target 20000 -p hdrhistogram.percentiles=1,50,99.9",
                "-p measurementtype=hdrhistogram+histogram -p measurement.histogram.verbose=true -p histogram.buckets=5000",
                "-p measurementtype=hdrhistogram+raw -p latencytrackederrors=NOT_FOUND",
                "-p measurementtype=timeseries -p measurement.interval=intended -p reportlatencyforeacherror=true",
                "-p dataintegrity=true -p exporter=site.ycsb.measurements.exporter.JSONMeasurementsExporter",
                "-p measurementtype=histogram -p exporter=site.ycsb.measurements.exporter.JSONArrayMeasurementsExporter"
            })
    void printsYcsbsRows(String options) throws Exception {
        Set<String> stock = shapes(stock(options).out());
        Set<String> ours = shapes(ours(options).out());
        ours.removeIf(shape -> shape.matches("(MARKS|OUTCOMES|SCHEDULE|CLIENT) .*"));
        assertThat(ours).hasSizeGreaterThan(30).containsExactlyElementsOf(stock);
    }

    @Test
    void printsYcsbsStatusLinesAndHistogramLogs() throws Exception {
        String options = "-s -l tag -p hdrhistogram.fileoutput=true -p hdrhistogram.output.path=" + folder;
        for (Map.Entry<String, CommandResult> run : Map.of(
                        "stock-", stock(options + "/stock-"), "ours-", ours(options + "/ours-"))
                .entrySet()) {
            assertThat(run.getValue().err().lines())
                    .anyMatch(STATUS_LINE.asMatchPredicate())
                    .anyMatch(line -> line.matches("tag.* 0 sec: \\d+ operations; .*"));
            for (String section : List.of("READ", "READ-FAILED", "READ-MODIFY-WRITE", "CLEANUP")) {
                long logged = 0;
                try (var log = new HistogramLogReader(
                        folder.resolve(run.getKey() + section + ".hdr").toFile())) {
                    for (var next = log.nextIntervalHistogram(); next != null; next = log.nextIntervalHistogram()) {
                        logged += ((Histogram) next).getTotalCount();
                    }
                }
                assertThat(logged).isEqualTo((long) run.getValue().row("[" + section + "], Operations"));
            }
        }
    }

    @Test
    void rowsReplaceTheirFileAndRawSamplesAreAddedToTheirs() throws IOException {
        Path rows = folder.resolve("rows");
        Path raw = folder.resolve("raw");
        String command = "load store -threads 2 -p recordcount=5001 -p measurementtype=raw -p exportfile=" + rows
                + " -p exporter=com.yahoo.ycsb.measurements.exporter.JSONArrayMeasurementsExporter"
                + " -p measurement.raw.output_file=" + raw;
        Cli cli = Cli.with(FakeStore.answering(operation -> Status.OK));
        assertThat(cli.run(command).out() + cli.run(command).out()).isEmpty();
        assertThat(Files.readAllLines(raw).stream().filter(line -> line.startsWith("INSERT,")))
                .hasSize(10_002);
        assertThat(rows).content().startsWith("[").containsOnlyOnce("Throughput");
    }

    /** Each row's section and name, and whether its value is whole. */
    private static Set<String> shapes(String output) throws IOException {
        List<String> lines = output.lines().toList();
        if (output.startsWith("{") || output.startsWith("[ {")) {
            lines = new ArrayList<>();
            for (JsonNode row : new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(output)
                    .readAll()) {
                lines.add("[" + row.get("metric").asText() + "], "
                        + row.get("measurement").asText() + ", " + row.get("value"));
            }
        }
        Set<String> shapes = new TreeSet<>(Set.of("starts with " + (output.startsWith("[ {") ? "an array" : "a row")));
        for (String line : lines) {
            Matcher row = ROW.matcher(line);
            Matcher sample = SAMPLE.matcher(line);
            if (row.matches()) {
                shapes.add(row.group(1) + " " + row.group(2).replaceAll("^\\d+$", "N")
                        + (row.group(3) == null ? " 0" : " 0.0"));
            } else if (sample.matches()) {
                shapes.add(sample.group(1) == null ? line : sample.group(1) + " sample");
            } else {
                assertThat(line).startsWith("Raw data measurement: will output");
            }
        }
        return shapes;
    }

    private static boolean has(String key, boolean checked) {
        return !checked && key.hashCode() % 2 == 0;
    }

    private static CommandResult ours(String options) {
        boolean checked = options.contains("dataintegrity");
        return Cli.with(FakeStore.answering(operation -> operation.kind() != Operation.Kind.READ
                                || has(operation.key().toString(), checked)
                        ? Status.OK
                        : Status.NOT_FOUND))
                .run("run store " + MIX + " " + options);
    }

    private static CommandResult stock(String options) {
        List<String> arguments =
                Cli.arguments("-db {} -p basicdb.verbose=false " + MIX + " " + options, StockStore.class.getName());
        return Launch.ofMain(site.ycsb.Client.class, arguments)
                .jvmOption(Launch.QUICK_START)
                .run();
    }
}
