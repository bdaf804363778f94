package io.reachbench.harness.report.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files beside the page. */
class ReportWriterTest {
    @TempDir
    Path folder;

    @Test
    void theTablesHoldTheFigures() throws IOException {
        write(MadeUpResults.sweep("farreach", "a, \"b\"\n", 1, 2, 4));
        assertThat(rows("points.csv"))
                .filteredOn(row -> !row.get("binding").equals("nocache"))
                .extracting(
                        row -> row.get("point.servers"),
                        row -> row.get("throughput.median"),
                        row -> row.get("gain.low"),
                        row -> row.get("gainWithheld") + row.get("error"))
                .containsExactly(
                        tuple("2", "6000", "2.5", ""),
                        tuple("2", "6000", "2.5", ""),
                        tuple("4", "20000", "4.5", ""),
                        tuple("4", "20000", "", "not_saturated"),
                        tuple("999", "", "", "a, \"b\"\n"));
        assertThat(rows("runs.csv").get(7).toMap())
                .containsEntry("run", "8")
                .containsEntry("plan.seed", String.valueOf(MadeUpResults.SEED))
                .containsEntry("busiestShare", "")
                .containsEntry("unsafe", "wal=off");
        assertThat(rows("series.csv"))
                .hasSize(8 * 3)
                .element(1)
                .matches(row -> row.get("stalls").equals("1"));
        assertThat(rows("servers.csv"))
                .hasSize(4 * 2 + 4 * 4)
                .last()
                .matches(row -> row.get("requests").equals("103"));
        assertThat(rows("roles.csv"))
                .hasSize(24 * 3)
                .last()
                .matches(row -> row.get("requests").equals("43"));
        assertThat(folder.resolve("histograms/run-008-farreach-capped.hlog")).hasContent("#[log of 4]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1", "\r=1", " =1+1", "\uFF1D1"})
    void aFormulaIsMadeText(String formula) throws IOException {
        write(MadeUpResults.sweep(formula, formula, 1, 1));
        assertThat(rows("points.csv").get(1).toMap())
                .containsEntry("label", "'" + formula + "1")
                .containsEntry("binding", "'" + formula);
        assertThat(rows("runs.csv").get(0).get("errors")).isEqualTo("'" + formula);
    }

    @Test
    void otherTextIsKeptAndNamesNoPath() throws IOException {
        write(MadeUpResults.sweep("../x", "<b>=1+1", 1, 1));
        assertThat(rows("runs.csv").get(0).get("diagnosis.summary")).isEqualTo("<b>=1+1");
        assertThat(folder.resolve("histograms/run-002-___x-uncapped.hlog")).exists();
    }

    /** Today's rule would count the normalized gain in the longer, capped runs. */
    @Test
    void aFileWithoutMarksKeepsItsFiguresUnlessAMarkRulesThemOut() throws IOException {
        Path file = Files.writeString(folder.resolve("old.json"), """
                {"schema": 1, "points": [{"point": {}}],
                 "gains": [{"point": {}, "binding": "b", "baseline": "a", "normalizedFrom": "uncapped"}], "runs": [
                  {"binding": "a", "mode": "uncapped", "throughput": 10, "answeredInPeriod": 10, "normalizedThroughput": 2, RACK},
                  {"binding": "b", "mode": "uncapped", "throughput": 25, "answeredInPeriod": 25, "normalizedThroughput": 6, RACK},
                  {"binding": "b", "mode": "uncapped", "throughput": 900, "repeat": 2, "interrupted": true, RACK},
                  {"binding": "a", "mode": "capped", "throughput": 90, "answeredInPeriod": 90, "normalizedThroughput": 2, RACK},
                  {"binding": "b", "mode": "capped", "throughput": 90, "answeredInPeriod": 90, "normalizedThroughput": 8, RACK},
                  {"binding": "a", "mode": "rotation", "throughput": 7, "answeredInPeriod": 7, "failed": 1, "busiestShare": 2, RACK}]}""".replace(
                        "RACK", "\"serverOps\": [5], \"properties\": {\"server.rate\": \"0\"}"));
        ReportWriter.write(ResultSource.read(List.of(file)), folder);
        assertThat(rows("points.csv").get(1).toMap())
                .containsEntry("source", "old")
                .containsEntry("throughput.median", "25")
                .containsEntry("marks", "interrupted")
                .containsEntry("gain.median", "2.5")
                .containsEntry("normalizedGain", "3");
        assertThat(rows("points.csv").get(4).toMap())
                .containsEntry("throughput.median", "")
                .containsEntry("withheld", "failed");
        assertThat(rows("runs.csv").get(5).toMap())
                .containsEntry("throughput", "")
                .containsEntry("busiestShare", "");
    }

    @Test
    void aDamagedFileIsReadOrRefusedByName() throws IOException {
        byte[] whole = MadeUpResults.sweep("farreach", "t", 1, 1).toString().getBytes(StandardCharsets.UTF_8);
        Path file = folder.resolve("damaged.json");
        Random random = new Random(5);
        int refused = 0;
        for (int i = 0; i < 100; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
            try {
                ReportWriter.write(ResultSource.read(List.of(Files.write(file, damaged))), folder);
            } catch (BadInputException e) {
                assertThat(e).hasMessageContaining("damaged.json");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 99);
    }

    @Tag("slow")
    @Test
    void aFileWithAnyValueReplacedIsReadOrRefusedByName() throws IOException {
        Random random = new Random(15);
        JsonNode others =
                new ObjectMapper().readTree("[null, 0, -1, 0.5, \"NaN\", \"x\", true, [], [null], [1], {}, [{}]]");
        int refused = 0;
        for (int i = 0; i < 150; i++) {
            JsonNode file = new ObjectMapper()
                    .readTree(MadeUpResults.sweep("farreach", "t", 1, 1).toString());
            ObjectNode owner;
            String name;
            JsonNode value = file;
            do {
                owner = (ObjectNode) value;
                List<String> names =
                        owner.propertyStream().map(Map.Entry::getKey).toList();
                name = owner.has("runs") && random.nextBoolean() ? "runs" : names.get(random.nextInt(names.size()));
                value = owner.get(name).isArray() ? owner.get(name).get(0) : owner.get(name);
            } while (value.isObject() && random.nextInt(4) > 0);
            owner.set(name, others.get(random.nextInt(others.size())));
            try {
                write((ObjectNode) file);
            } catch (BadInputException e) {
                assertThat(e).hasMessageContainingAll("results.json", name);
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 149);
    }

    private void write(ObjectNode json) throws IOException {
        ReportWriter.write(ResultSource.read(List.of(MadeUpResults.save(json, folder))), folder);
    }

    private List<CSVRecord> rows(String name) throws IOException {
        return CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(Files.readString(folder.resolve(name))))
                .getRecords();
    }
}
