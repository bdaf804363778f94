package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.harness.ModelRack;
import io.reachbench.harness.config.Catalog;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands as a user types them, against model bindings. */
class CommandsTest {
    private static final String QUICK =
            " -p warmup=0 -p capped.settle=50ms -p capped.duration=200ms -p capped.probe=50ms --out {}";

    private final ModelRack plain = new ModelRack("plain", 0);
    private final ModelRack cache = new ModelRack("cache", 100);
    private final Cli cli = Cli.with(plain, cache);

    @TempDir
    Path folder;

    @Test
    void loadThenRunPrintYcsbRows() {
        CommandResult ran =
                cli.run("load plain -P workloads/workloada -p warmup=1h").exits(0);
        assertThat(ran.out()).contains("[INSERT], Operations, 1000", "[INSERT], Return=OK, 1000");
        ran = cli.run("run plain -P workloads/workloadf -p hdrhistogram.percentiles=1,12,99.9")
                .exits(0);
        assertThat(ran.out().lines()).allMatch(line -> line.matches("\\[[^]]+], [^,]+, \\d+(\\.\\d+)?"));
        assertThat(ran.out())
                .contains("[READ], Return=OK, 1000", "[READ-MODIFY-WRITE], Operations", "[CLIENT], FilteredReplies, 0")
                .contains("1stPercentileLatency(us)", "12thPercentileLatency(us)", "99.9PercentileLatency(us)");
        assertThat(ran.err()).contains("transport: method calls").doesNotContain("warning");
    }

    @Test
    void aRunEndsWithItsDiagnosisAndSavesItsSeriesAndProfile() throws IOException {
        CommandResult ran = cli.run("load plain -p recordcount=300 --profile --out {}", folder)
                .exits(0);
        JsonNode run = results(folder).requiredAt("/runs/0");
        assertThat(ran.err()).contains(run.requiredAt("/diagnosis/summary").asText("no summary"));
        assertThat(ran.out())
                .doesNotContain(run.requiredAt("/diagnosis/summary").asText());
        assertThat(run.requiredAt("/series/seconds")).isNotEmpty().hasSameSizeAs(run.requiredAt("/series/p99"));
        long requests = 0;
        for (JsonNode server : run.requiredAt("/series/roles").findValues("requests")) {
            for (JsonNode growth : server) {
                requests += growth.asLong();
            }
        }
        assertThat(requests).isEqualTo(300);
        assertThat(run.requiredAt("/intervalLog").asText()).contains("Tag=INSERT");
        assertThat(RecordingFile.readAllEvents(folder.resolve("profile-1-plain-loading-the-records.jfr")))
                .extracting(event -> event.getEventType().getName())
                .isNotEmpty()
                .doesNotContain("jdk.InitialEnvironmentVariable");
    }

    @Test
    void doctorFailsOnlyIfRunsWould() throws IOException {
        Files.writeString(folder.resolve("file"), "");
        CommandResult ran =
                cli.run("doctor --datadir " + folder.resolve("file")).exits(1);
        assertThat(ran.out())
                .contains("socket buffers", "offloads", "cores", "huge pages", "dirty pages", "not a writable");
    }

    @Test
    void missingRecordsFailTheRunWithAHint() {
        cli.run("load plain -P workloads/workloadc").exits(0);
        cli.run("load plain -p recordcount=1 --fresh").exits(0);
        CommandResult ran = cli.run("run plain -P workloads/workloadc").exits(1);
        assertThat(ran.out()).contains("[READ], Return=NOT_FOUND");
        assertThat(ran.err()).contains("missing", "bin/ycsb load plain");
    }

    @Test
    void failedOperationsExitOneWithTheirCauseAndDefinedFigures() throws IOException {
        CommandResult ran = cli.run("load plain -p recordcount=20 -p model.failing=true --out {}", folder)
                .exits(1);
        assertThat(ran.err()).contains("20 of 20 operations failed", "the model is broken");
        assertThat(ran.out()).contains("Throughput(ops/sec), 0.0", "[INSERT], MinLatency(us), 0", "[INSERT-FAILED]");
        assertThat(results(folder).requiredAt("/runs/0/failed").asInt()).isEqualTo(20);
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
        CommandResult ran = cli.run(command).exits(2);
        assertThat(ran.err()).contains(message).doesNotContain("\tat ");
        assertThat(ran.out()).isEmpty();
        assertThat(plain.deployed).isEmpty();
    }

    @Test
    void mistypedAndUnsafePropertiesAreFlagged() throws IOException {
        cli.run("load plain -P workloads/workloadc").exits(0);
        CommandResult ran = cli.run(
                        "run plain -P workloads/workloadc -p operationcuont=5 -p wal=off -p server.rate=1e6 --out {}",
                        folder)
                .exits(0);
        assertThat(ran.err())
                .contains("Did you mean operationcount?", "wal=off, which is unsafe", "not the rack's capacity");
        JsonNode run = results(folder).requiredAt("/runs/0");
        assertThat(run.get("mode").asText()).isEqualTo("capped");
        assertThat(run.requiredAt("/unsafe/0").asText()).isEqualTo("wal=off");
        assertThat(run.requiredAt("/properties/window").asText()).isEqualTo("16");
        assertThat(run.requiredAt("/properties/seed").asText()).isNotEmpty();
        assertThat(run.requiredAt("/properties/fieldcount").asText()).isEqualTo("10");
    }

    @Test
    void compareCountsLoadAndCapsOnlyTheCappedRuns() throws IOException {
        CommandResult ran = cli.run(
                        "compare plain cache -p recordcount=1000 -p operationcount=20000 -p servers=1 -p server.rate=2000"
                                + " -p seed=1 --repeat 2 -v" + QUICK,
                        folder)
                .exits(0);
        JsonNode runs = results(folder).get("runs");
        assertThat(runs)
                .extracting(run -> run.get("binding").asText() + " "
                        + run.requiredAt("/properties/server.rate").asText())
                .containsExactly(
                        "plain 0",
                        "cache 0",
                        "plain 2000",
                        "cache 2000",
                        "plain 0",
                        "cache 0",
                        "plain 2000",
                        "cache 2000");
        assertThat(runs.requiredAt("/0/serverOps/0").asInt()).isEqualTo(20_000);
        double hitRatio = runs.requiredAt("/1/hitRatio").asDouble();
        assertThat(hitRatio).isCloseTo(0.685, within(0.01));
        assertThat(results(folder).requiredAt("/gains/0/normalized").asDouble())
                .isCloseTo(
                        (1 / (1 - hitRatio)
                                        + 1
                                                / (1
                                                        - runs.requiredAt("/5/hitRatio")
                                                                .asDouble()))
                                / 2,
                        within(1e-9));
        assertThat(runs.requiredAt("/2/seconds").asDouble()).isEqualTo(0.2);
        assertThat(runs.requiredAt("/2/plan/window").asInt()).isEqualTo(32);
        assertThat(ran.out()).contains("gain over plain", "method calls", "rests on only 20,000", "median of 2 runs");
        assertThat(folder.toFile().list())
                .contains("results.json", "report.html")
                .noneMatch(name -> name.contains("data"));
    }

    @Test
    void compareLoadsFreshDataForEveryRunAndChoosesOneRate() throws IOException {
        cli.run("compare plain cache -P workloads/workloadc -p operationcount=1000" + QUICK, folder)
                .exits(0);
        JsonNode runs = results(folder).get("runs");
        assertThat(runs).hasSize(4).allMatch(run -> run.get("missing").asInt() == 0);
        assertThat(runs.requiredAt("/2/cap/rate").asLong())
                .isPositive()
                .isEqualTo(runs.requiredAt("/3/cap/rate").asLong());
        assertThat(plain.deployed.stream()
                        .map(settings -> settings.get(ServerSettings.DATADIR))
                        .distinct())
                .hasSize(3);
    }

    @Test
    void anInterruptedComparisonKeepsWhatItMeasuredAndCleansUp() throws IOException {
        Cli interrupted = cli.interruptedWhen(err -> plain.submitted.get() >= 100);
        CommandResult ran = interrupted
                .run(
                        "compare plain cache -s -p status.interval=1 --modes uncapped -p window=16 -p operationcount=1e12 -p recordcount=1000"
                                + QUICK,
                        folder)
                .exits(1);

        assertThat(ran.out()).contains("interrupted");
        assertThat(results(folder).requiredAt("/runs/0/interrupted").asBoolean())
                .isTrue();
        assertThat(plain.open).isZero();
        assertThat(cache.deployed).isEmpty();
        assertThat(folder.toFile().list())
                .contains("results.json", "report.html")
                .noneMatch(name -> name.contains("data"));
    }

    @Test
    void propertiesListsEveryDeclaration() {
        CommandResult ran = cli.run("properties").exits(0);
        Catalog.declaredFor(plain).forEach(setting -> assertThat(ran.out()).contains(setting.name(), setting.help()));
    }

    @Test
    void theProgramCanStartItself() {
        assertThat(Cli.process("--version").run().exits(0).out()).startsWith("ReachBench ");
    }
}
