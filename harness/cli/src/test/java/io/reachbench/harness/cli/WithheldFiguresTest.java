package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.Status;
import io.reachbench.harness.ModelRack;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.net.meter.Cpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A figure comes from a run that did what was asked, or every output withholds it and says why. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class WithheldFiguresTest {
    private static final String SMALL = " -p warmup=0 -p recordcount=1000 -p seed=1";

    /** Whether a status line after the first has been printed. A busy machine may skip a second. */
    private static final Predicate<String> AFTER_A_SECOND =
            Pattern.compile(" [1-9]\\d* sec: ").asPredicate();

    private Cli cli = Cli.with(new ModelRack("plain", 0), new ModelRack("cache", 100));

    @TempDir
    Path folder;

    @Test
    void missesThatTheWorkloadDoesNotExplainFailARun() throws IOException {
        Cli empty = Cli.with(FakeStore.answering(operation -> Status.NOT_FOUND));

        CommandResult ran =
                empty.run("run store -P workloads/workloadc --out " + folder).exits(1);
        assertThat(ran.err()).contains("error: 1,000 operations of store found their record missing");
        assertWithheldEverywhere("failed");
        empty.run("run store -P workloads/workloadc -p deleteproportion=0.1").exits(0);
    }

    @Tag("slow")
    @Test
    void aStoppedProcessNamesThePauseAndGivesNoFigure() throws Exception {
        try (RunningCommand run = Cli.process(
                        "run null -P workloads/workloadc -p operationcount=0 -p maxexecutiontime=6 -target 200 -s"
                                + " -p status.interval=1 --out {}",
                        folder)
                .start()) {
            run.awaitPrinted(AFTER_A_SECOND);
            run.signal("STOP");
            // This sleep is the pause under test.
            Thread.sleep(2000);
            run.signal("CONT");

            assertThat(run.finish().exits(1).printed())
                    .contains(
                            "[OVERALL], Incomplete, 1",
                            "[MARKS], paused, 1",
                            "(paused",
                            "error: the process was stopped for ");
        }
        assertThat(results(folder).requiredAt("/runs/0/pausedSeconds").asDouble())
                .isGreaterThan(1);
        assertWithheldEverywhere("paused");
    }

    @Test
    void anInterruptedRotationHasNoTotal() throws IOException {
        cli = cli.interruptedWhen(err -> err.contains(" sec: "));

        CommandResult ran = runAndSave("compare plain --modes rotation -p rotation.survey=1m -s" + SMALL);

        assertThat(ran.out())
                .containsPattern("rotation +plain +withheld .* interrupted\\n")
                .doesNotContain("0 op/s");
        assertWithheldEverywhere("interrupted");
    }

    @Test
    void ctrlCIsHowARunWithoutALimitEnds() throws IOException {
        cli = cli.interruptedWhen(AFTER_A_SECOND);

        runAndSave("run null -target 200 -s -p status.interval=1" + SMALL);

        assertThat(results(folder)
                        .requiredAt("/points/0/figures/0/throughput/median")
                        .asDouble())
                .isPositive();
    }

    @Test
    void theBusiestShareIsOfRequestsAndScansGiveNoNormalizedGain() throws IOException {
        String racks = "compare nocache farreach --modes uncapped -p engine=memory -p fieldcount=1 -p cache.size=10"
                + " -p operationcount=300" + SMALL;

        CommandResult scans =
                runAndSave(racks + " -P workloads/workloade -p servers=2").exits(0);

        assertThat(results(folder).requiredAt("/runs/0/busiestShare").asDouble())
                .isBetween(0.5, 0.75);
        assertThat(results(folder).requiredAt("/runs/0/normalizedThroughput").isNull())
                .isTrue();
        assertThat(results(folder).requiredAt("/gains/0/normalizedWithheld").asText())
                .isEqualTo("scans");
        assertThat(scans.out()).containsPattern("\\nfarreach .* scans\\n");

        runAndSave(racks + " -P workloads/workloadf -p servers=1").exits(0);

        assertThat(results(folder).requiredAt("/runs/0/busiestShare").asDouble())
                .isOne();
    }

    @Tag("slow")
    @Test
    void queuesThatNeverSettledGiveNoGain() throws IOException {
        // The hottest keys are on one server, whose queue needs many seconds to take in the window.
        CommandResult ran = runAndSave(
                        "compare plain cache --modes capped -p servers=4 -p server.rate=100 -p window=2000"
                                + " -p capped.settle=0 -p capped.duration=2s -p drain=1m" + SMALL)
                .exits(0);

        assertThat(results(folder).requiredAt("/gains/0/cappedWithheld").asText())
                .isEqualTo("unsettled");
        assertThat(results(folder).requiredAt("/gains/0/normalizedWithheld").asText())
                .isEqualTo("unsettled");
        assertThat(ran.out())
                .containsPattern("\\ncache +unsettled +unsettled\\n")
                .contains("raise capped.settle");
        assertThat(rows("points.csv").get(1))
                .containsEntry("gain.median", "")
                .containsEntry("gainWithheld", "unsettled");
    }

    @Test
    void aRunWithATargetShowsBothLatencies() throws IOException {
        CommandResult ran = runAndSave(
                        "compare plain --modes capped -p servers=1 -p server.rate=500 -target 2000 -p window=2"
                                + " -p capped.settle=0 -p capped.duration=400ms" + SMALL)
                .exits(0);

        JsonNode run = results(folder).requiredAt("/runs/0");
        assertThat(ran.out()).containsPattern("p50 +p99 +p50 from due +p99 from due");
        assertThat(rows("points.csv").get(0))
                .containsEntry(
                        "latencyMicros.p50",
                        run.requiredAt("/latencyMicros/p50").asText())
                .containsEntry(
                        "intendedLatencyMicros.p50",
                        run.requiredAt("/intendedLatencyMicros/p50").asText());
    }

    @Tag("slow")
    @Test
    void aCacheThatCanHoldNothingIsAnnouncedFirstAndMarkedBesideItsGain() throws IOException {
        CommandResult ran = runAndSave(
                        "compare -P workloads/workloada --modes uncapped -p operationcount=500 -p servers=2"
                                + " -p cache.size=100 -p warmup=0")
                .exits(0);

        assertThat(ran.err()).containsSubsequence("will cache nothing", "To measure the cache: ", "[1/2");
        assertThat(ran.out()).containsPattern("\\nfarreach +[0-9.]+x \\([a-z, ]*no cache hits\\)");
        assertThat(results(folder).requiredAt("/gains/0/uncappedMarks").toString())
                .contains("no_cache_hits");
        assertThat(rows("points.csv").get(1).get("gainMarks")).contains("no_cache_hits");

        String advised = ran.err().replaceFirst("(?s).*To measure the cache: bin/ycsb ([^\\n]*).*", "$1");
        ycsb(advised).exits(0);

        assertThat(results(folder).requiredAt("/runs/1/hitRatio").asDouble()).isStrictlyBetween(0.0, 0.98);
        assertThat(results(folder).requiredAt("/gains/0/normalized").isNumber()).isTrue();
    }

    @Test
    void theMarksOfEitherRunStandBesideTheGainInEveryFile() throws IOException {
        CommandResult ran = runAndSave("compare plain:wal=off cache --modes uncapped -p operationcount=100" + SMALL)
                .exits(0);

        assertThat(ran.out())
                .containsPattern("\\ncache +[0-9.]+x \\(too short, unsafe\\) +[0-9.]+x \\(few operations, unsafe\\)");
        assertThat(results(folder).requiredAt("/points/0/figures/1/gainMarks").toString())
                .isEqualTo("[\"too_short\",\"unsafe\"]");
        assertThat(rows("points.csv").get(0))
                .containsEntry("marks", "too_short | unsafe")
                .containsEntry("unsafe", "wal=off");
        assertThat(rows("points.csv").get(1)).containsEntry("gainMarks", "too_short | unsafe");
        for (String file : List.of("runs.csv", "servers.csv", "series.csv", "roles.csv")) {
            assertThat(rows(file).get(0)).as(file).containsEntry("marks", "too_short | unsafe");
        }
    }

    @Test
    void theWeakerScanIsMarkedInYcsbsRowsToo() throws IOException {
        CommandResult ran = runAndSave(
                        "run farreach -P workloads/workloade -p engine=memory -p servers=2 -p fieldcount=1 -p cache.size=10"
                                + " -p operationcount=20 -p scan.consistency=snapshot" + SMALL)
                .exits(0);

        assertThat(ran.out()).contains("[MARKS], unsafe, 1");
        assertThat(rows("points.csv").get(0)).containsEntry("unsafe", "scan.consistency=snapshot");
    }

    @Tag("slow")
    @Test
    void aRotationOnAClusterSaysThatItsServersSharedACore(@TempDir Path elsewhere) throws IOException {
        Path cluster = Files.write(
                elsewhere.resolve("cluster"),
                List.of(
                        "servers=2",
                        "port=" + FreePorts.find(8),
                        "server.cores=" + Cpus.allowed().get(0)));

        CommandResult ran = runAndSave(
                        "compare direct --modes rotation -P workloads/skewed-writes -p rotation.survey=200ms -p rotation.round=100ms"
                                + " -p rotation.settle=0 --cluster " + cluster + SMALL)
                .exits(0);

        assertThat(results(folder).requiredAt("/runs/0/rotation/sharedCore").asBoolean())
                .isTrue();
        assertThat(ran.out()).contains("shared one core");
    }

    /** In a new JVM, with next to no warm-up, the first run is always cold. */
    @Tag("slow")
    @Test
    void aRunInWhichTheCompilerWasAtWorkIsMadeAgain() throws Exception {
        CommandResult compare = Cli.process(
                        "compare embedded -v -p engine=memory -p recordcount=1000 -p warmup=1us"
                                + " -p operationcount=0 -p maxexecutiontime=1 --out {}",
                        folder)
                .run();
        assertThat(compare.exits(0).printed()).contains("counts as a warm-up");
        assertThat(results(folder).get("runs")).hasSize(1);
    }

    private void assertWithheldEverywhere(String why) throws IOException {
        for (String place : List.of("/runs/0", "/points/0/figures/0")) {
            assertThat(results(folder).requiredAt(place + "/throughput").isNull())
                    .as(place)
                    .isTrue();
            assertThat(results(folder).requiredAt(place + "/withheld").asText()).isEqualTo(why);
        }
        assertThat(rows("points.csv").get(0))
                .containsEntry("throughput.median", "")
                .containsEntry("withheld", why);
        assertThat(rows("runs.csv").get(0)).containsEntry("throughput", "").containsEntry("withheld", why);
    }

    private CommandResult runAndSave(String command) {
        return cli.run(command + " --out {}", folder);
    }

    private List<Map<String, String>> rows(String file) throws IOException {
        return SavedFiles.rows(folder.resolve(file));
    }
}
