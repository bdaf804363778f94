package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.harness.ModelRack;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands as a user types them, against model bindings. */
class CommandsTest {
    private static final String QUICK =
            " -p warmup=0 -p capped.settle=50ms -p capped.duration=200ms -p capped.probe=50ms --out DIR";

    private final ModelRack plain = new ModelRack("plain", 0);
    private final ModelRack cache = new ModelRack("cache", 100);
    private final Interruption interruption = new Interruption();
    private String out;
    private String err;

    @TempDir
    Path folder;

    @Test
    void loadThenRunPrintYcsbRows() {
        assertThat(ycsb("load plain -P workloads/workloada -p warmup=1h")).isZero();
        assertThat(out).contains("[INSERT], Operations, 1000", "[INSERT], Return=OK, 1000");
        assertThat(ycsb("run plain -P workloads/workloadf -p hdrhistogram.percentiles=1,12,99.9"))
                .isZero();
        assertThat(out.lines()).allMatch(line -> line.matches("\\[[^]]+], [^,]+, \\d+(\\.\\d+)?"));
        assertThat(out)
                .contains("[READ], Return=OK, 1000", "[READ-MODIFY-WRITE], Operations", "[CLIENT], FilteredReplies, 0")
                .contains("1stPercentileLatency(us)", "12thPercentileLatency(us)", "99.9PercentileLatency(us)");
        assertThat(err).contains("transport: method calls").doesNotContain("warning");
    }

    @Test
    void aRunEndsWithItsDiagnosisAndSavesItsSeriesAndProfile() throws IOException {
        assertThat(ycsb("load plain -p recordcount=300 --profile --out DIR")).isZero();
        JsonNode run = results().at("/runs/0");
        assertThat(err).contains(run.at("/diagnosis/summary").asText("no summary"));
        assertThat(out).doesNotContain(run.at("/diagnosis/summary").asText());
        assertThat(run.at("/series/seconds")).isNotEmpty().hasSameSizeAs(run.at("/series/p99"));
        long requests = 0;
        for (JsonNode server : run.at("/series/roles").findValues("requests")) {
            for (JsonNode growth : server) {
                requests += growth.asLong();
            }
        }
        assertThat(requests).isEqualTo(300);
        assertThat(run.at("/intervalLog").asText()).contains("Tag=INSERT");
        assertThat(RecordingFile.readAllEvents(folder.resolve("profile-1-plain-loading-the-records.jfr")))
                .extracting(event -> event.getEventType().getName())
                .isNotEmpty()
                .doesNotContain("jdk.InitialEnvironmentVariable");
    }

    @Test
    void doctorFailsOnlyIfRunsWould() throws IOException {
        Files.writeString(folder.resolve("file"), "");
        assertThat(ycsb("doctor --datadir " + folder.resolve("file"))).isOne();
        assertThat(out).contains("socket buffers", "offloads", "cores", "huge pages", "dirty pages", "not a writable");
    }

    @Test
    void missingRecordsFailTheRunWithAHint() {
        assertThat(ycsb("load plain -P workloads/workloadc")).isZero();
        assertThat(ycsb("load plain -p recordcount=1 --fresh")).isZero();
        assertThat(ycsb("run plain -P workloads/workloadc")).isOne();
        assertThat(out).contains("[READ], Return=NOT_FOUND");
        assertThat(err).contains("missing", "bin/ycsb load plain");
    }

    @Test
    void failedOperationsExitOneWithTheirCauseAndDefinedFigures() throws IOException {
        assertThat(ycsb("load plain -p recordcount=20 -p model.failing=true --out DIR"))
                .isOne();
        assertThat(err).contains("20 of 20 operations failed", "the model is broken");
        assertThat(out).contains("Throughput(ops/sec), 0.0", "[INSERT], MinLatency(us), 0", "[INSERT-FAILED]");
        assertThat(results().at("/runs/0/failed").asInt()).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run plian | no binding named 'plian'. Did you mean plain?",
                "run plain -P absent | absent: there is no such file",
                "run plain -p recordcount=ten | recordcount=ten: expected a whole number",
                "run plain -p servers=0 | servers=0",
                "run plain -p recordcount | expected name=value",
                "run plain -p other:servers=2 | no binding named 'other'",
                "run plain -threads 0 | -threads: threadcount=0",
                "run plain --frob | --frob",
                "load plain --fresh | recordcount",
                "compare plain plain | named twice",
                "compare plain cache --repeat 0 | --repeat 0",
                "compare plain cache --modes sideways | sideways",
                "compare plain cache -p operationcount=0 | never end",
                "compare plain cache -p cache:server.rate=5 | one rate",
                "compare plain cache -p cache:servers=x | servers=x",
                "bench NoSuchBenchmark | no benchmark matches"
            })
    void badInputExitsTwoBeforeAnythingStarts(String command, String message) {
        assertThat(ycsb(command)).isEqualTo(2);
        assertThat(err).contains(message).doesNotContain("\tat ");
        assertThat(out).isEmpty();
        assertThat(plain.deployed).isEmpty();
    }

    @Test
    void mistypedAndUnsafePropertiesAreFlagged() throws IOException {
        assertThat(ycsb("load plain -P workloads/workloadc")).isZero();
        assertThat(ycsb("run plain -P workloads/workloadc -p operationcuont=5 -p wal=off -p server.rate=1e6 --out DIR"))
                .isZero();
        assertThat(err).contains("Did you mean operationcount?", "wal=off, which is unsafe", "not the rack's capacity");
        JsonNode run = results().at("/runs/0");
        assertThat(run.get("mode").asText()).isEqualTo("capped");
        assertThat(run.at("/unsafe/0").asText()).isEqualTo("wal=off");
        assertThat(run.at("/properties/window").asText()).isEqualTo("16");
        assertThat(run.at("/properties/seed").asText()).isNotEmpty();
        assertThat(run.at("/properties/fieldcount").asText()).isEqualTo("10");
    }

    @Test
    void compareCountsLoadAndCapsOnlyTheCappedRuns() throws IOException {
        assertThat(ycsb(
                        "compare plain cache -p recordcount=1000 -p operationcount=20000 -p servers=1 -p server.rate=2000"
                                + " -p seed=1 --repeat 2" + QUICK))
                .isZero();
        JsonNode runs = results().get("runs");
        assertThat(runs)
                .extracting(run -> run.get("binding").asText() + " "
                        + run.at("/properties/server.rate").asText())
                .containsExactly(
                        "plain 0",
                        "cache 0",
                        "plain 2000",
                        "cache 2000",
                        "plain 0",
                        "cache 0",
                        "plain 2000",
                        "cache 2000");
        assertThat(runs.at("/0/serverOps/0").asInt()).isEqualTo(20_000);
        double hitRatio = runs.at("/1/hitRatio").asDouble();
        assertThat(hitRatio).isCloseTo(0.685, within(0.01));
        assertThat(results().at("/gains/0/normalized").asDouble())
                .isCloseTo((1 / (1 - hitRatio) + 1 / (1 - runs.at("/5/hitRatio").asDouble())) / 2, within(1e-9));
        assertThat(runs.at("/2/seconds").asDouble()).isEqualTo(0.2);
        assertThat(runs.at("/2/plan/window").asInt()).isEqualTo(32);
        assertThat(out).contains("gain over plain", "method calls", "rests on only 20,000", "median of 2 runs");
        assertThat(folder.toFile().list())
                .contains("results.json", "report.html")
                .noneMatch(name -> name.contains("data"));
    }

    @Test
    void compareLoadsFreshDataForEveryRunAndChoosesOneRate() throws IOException {
        assertThat(ycsb("compare plain cache -P workloads/workloadc -p operationcount=1000" + QUICK))
                .isZero();
        JsonNode runs = results().get("runs");
        assertThat(runs).hasSize(4).allMatch(run -> run.get("missing").asInt() == 0);
        assertThat(runs.at("/2/cap/rate").asLong())
                .isPositive()
                .isEqualTo(runs.at("/3/cap/rate").asLong());
        assertThat(plain.deployed.stream()
                        .map(settings -> settings.get(ServerSettings.DATADIR))
                        .distinct())
                .hasSize(3);
    }

    @Test
    void anInterruptedComparisonKeepsWhatItMeasuredAndCleansUp() throws IOException {
        CompletableFuture<Void> user = CompletableFuture.runAsync(() -> {
            while (plain.submitted.get() < 100) {
                Thread.onSpinWait();
            }
            interruption.request();
        });
        assertThat(ycsb("compare plain cache --modes uncapped -p operationcount=1e12 -p recordcount=1000" + QUICK))
                .isNotZero();
        user.join();
        assertThat(out).contains("interrupted");
        assertThat(results().at("/runs/0/interrupted").asBoolean()).isTrue();
        assertThat(plain.open).isZero();
        assertThat(cache.deployed).isEmpty();
        assertThat(folder.toFile().list())
                .contains("results.json", "report.html")
                .noneMatch(name -> name.contains("data"));
    }

    @Test
    void propertiesListsEveryDeclaration() {
        assertThat(ycsb("properties")).isZero();
        Catalog.declaredFor(plain).forEach(setting -> assertThat(out).contains(setting.name(), setting.help()));
    }

    @Test
    void theProgramCanStartItself() throws IOException, InterruptedException {
        Process child = Installation.child(List.of("--version")).start();
        assertThat(new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .startsWith("ReachBench ");
        assertThat(child.waitFor()).isZero();
    }

    private int ycsb(String command) {
        StringWriter outText = new StringWriter();
        StringWriter errText = new StringWriter();
        String[] args = Arrays.stream(command.split(" ", -1))
                .map(word -> word.equals("DIR") ? folder.toString() : word)
                .toArray(String[]::new);
        int status = new Ycsb(
                        new Catalog(List.of(plain, cache)),
                        interruption,
                        new PrintWriter(outText),
                        new PrintWriter(errText))
                .execute(args);
        out = outText.toString();
        err = errText.toString();
        return status;
    }

    private JsonNode results() throws IOException {
        return new ObjectMapper().readTree(Files.readString(folder.resolve("results.json")));
    }
}
