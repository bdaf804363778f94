package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.ModelRack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Sweeps, rotations and searches as a user types them.  */
class SweepTest {
    private static final Path WORKLOADS = Path.of(System.getProperty("reachbench.home"), "workloads");
    private static final String QUICK = " -p warmup=0 -p recordcount=1000 -p operationcount=2000 --out {}";
    private static final String ROUNDS = " -p rotation.survey=500ms -p rotation.round=500ms -p rotation.settle=0";

    private final ModelRack plain = new ModelRack("plain", 0);
    private final ModelRack cache = new ModelRack("cache", 100);
    private final Cli cli = Cli.with(plain, cache);

    @TempDir
    Path folder;

    @Test
    void theCrossIsRunInTurnsAndSixRepeatsGiveIntervals() throws IOException {
        CommandResult ran = cli.run(
                        "sweep plain cache --vary servers=1,4 --vary zipfian.theta=0.9 --modes uncapped --repeat 6"
                                + " -p seed=10 -p experiment.title=T" + QUICK,
                        folder)
                .exits(0);
        JsonNode results = results(folder);
        assertThat(results.get("varied").toString()).isEqualTo("[\"servers\",\"zipfian.theta\"]");
        assertThat(order()).hasSize(24).startsWith("1 1 plain", "1 1 cache", "1 4 plain", "1 4 cache", "2 1 plain");
        assertThat(results.requiredAt("/runs/2/serverOps")).hasSize(4);
        assertThat(results.requiredAt("/runs/5/plan/seed").asInt()).isEqualTo(11);
        JsonNode figures = results.requiredAt("/points/1/figures/1");
        assertThat(figures.get("repeats").asInt()).isEqualTo(6);
        assertThat(figures.requiredAt("/gain/median").asDouble())
                .isStrictlyBetween(
                        figures.requiredAt("/gain/low").asDouble(),
                        figures.requiredAt("/gain/high").asDouble());
        assertThat(results.requiredAt("/points/1/figures/0/gain").isNull()).isTrue();
        assertThat(ran.out()).startsWith("T (").contains("95% confidence interval for the median");
        assertThat(ran.err()).contains("24 runs to make, in about", "[24/24, about");
    }

    @Test
    void anInterruptedSweepResumesWithItsSeedAndRateAndRefusesAnotherCommand() throws IOException {
        String command = "sweep plain cache --vary servers=1,2 --modes capped -p capped.probe=20ms"
                + " -p capped.settle=0 -p capped.duration=30ms" + QUICK;
        CommandResult ran = cli.interruptedWhen(err -> err.contains("[2/4"))
                .run(command, folder)
                .exits(1);
        assertThat(ran.out()).contains("To resume");
        JsonNode first = results(folder).requiredAt("/runs/0");

        String saved = Files.readString(folder.resolve("results.json"));
        ran = cli.run(command + " -p fieldlength=8", folder).exits(2);
        assertThat(ran.err()).contains("another command", "--vary servers=1,2");
        assertThat(folder.resolve("results.json")).hasContent(saved);

        ran = cli.run(command, folder).exits(0);
        assertThat(ran.err()).contains("3 runs to make", "1 were made earlier");
        assertThat(order()).containsExactly("1 1 plain", "1 1 cache", "1 2 plain", "1 2 cache");
        assertThat(results(folder).requiredAt("/runs/0")).isEqualTo(first);
        assertThat(results(folder).requiredAt("/runs/1/cap/rate")).isEqualTo(first.requiredAt("/cap/rate"));
        assertThat(results(folder).requiredAt("/runs/3/plan/seed")).isEqualTo(first.requiredAt("/plan/seed"));
        assertThat(results(folder)
                        .requiredAt("/points/0/figures/1/throughput/low")
                        .isNull())
                .isTrue();

        Files.writeString(folder.resolve("results.json"), saved.substring(0, 100));
        ran = cli.run(command, folder).exits(2);
        assertThat(ran.err()).contains("damaged");
    }

    @Test
    void aFailedPointIsRecordedAndTheRestGoOn() throws IOException {
        CommandResult ran = cli.run(
                        "sweep plain cache -P workloads/workloadc --vary model.failing=true,false --modes uncapped"
                                + QUICK,
                        folder)
                .exits(1);
        assertThat(results(folder).requiredAt("/points/0/error").asText())
                .contains("loading plain", "the model is broken");
        assertThat(results(folder).requiredAt("/points/1/error").isNull()).isTrue();
        assertThat(results(folder).requiredAt("/points/1/figures")).hasSize(2);
        assertThat(ran.out()).contains("model.failing=true: Failed");
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("reachbench-data"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sweep plain | nothing to vary",
                "sweep plain --vary servers | expected NAME=V1,V2",
                "sweep plain --vary servers=1,1 | given twice",
                "sweep plain --vary servers=1,0 | servers=0",
                "sweep plain --vary sevrers=1,2 | cannot vary sevrers",
                "sweep plain --vary servers=1,2 -p servers=4 | both varied and set",
                "sweep plain --vary operationcount=5,0 | never end",
                "sweep plain --point file=workloads/workloada --point file=absent | absent: there is no such file",
                "sweep nocache --vary rocksdb.write_buffer_size=4M,lots | write_buffer_size=lots",
                "sweep nocache --vary engine=rocksdb,paper | engine=paper",
                "sweep farreach --vary cache.sample=1,3 | power of two",
                "compare plain -P workloads/experiments/skew | use sweep",
                "compare plain -P workloads/workloadd --modes rotation | this workload inserts",
                "compare plain -P workloads/workloade --modes rotation | this workload scans",
                "compare plain --modes rotation -p popularity.change=random | changes its popularity",
                "compare null --modes rotation | none of these bindings",
                "compare plain --p99 soon | --p99: search.p99=soon",
                "compare plain --p99 1ms -target 5 | chooses its own targets"
            })
    void badInputAnywhereIsRefusedBeforeAnythingRuns(String command, String message) {
        CommandResult ran = cli.run(command + " --out {}", folder).exits(2);
        assertThat(ran.err()).contains(message).doesNotContain("\tat ");
        assertThat(plain.deployed).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Tag("slow")
    @Test
    void realRacksShareOneLoadAndEachRunStartsFromIt() throws IOException {
        String deletes = "label=deletes deleteproportion=9";
        String command = "sweep nocache farreach --point {} --point label=reads"
                + " -P workloads/workloadc -p fieldcount=1 -p dataintegrity=true -p servers=2 -p cache.size=10"
                + " --modes uncapped" + QUICK;
        CommandResult ran = cli.run(command, deletes, folder).exits(0);
        assertThat(ran.err()).containsOnlyOnce("loading the records");
        assertThat(results(folder).requiredAt("/runs/1/missing").asInt()).isPositive();
        assertThat(results(folder).requiredAt("/runs/2/missing").asInt()).isZero();
        assertThat(results(folder).requiredAt("/runs/3/missing").asInt()).isZero();

        Files.delete(folder.resolve("results.json"));
        cli.run(command.replace(" farreach", "") + " -p data.keep=true", deletes, folder)
                .exits(0);
        assertThat(results(folder).requiredAt("/runs/1/missing").asInt()).isPositive();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"hash,usertable", "range,other"})
    void aRotationOfARealRackWorksOnlyTheServersOfEachRound(String partition, String table) throws IOException {
        cli.run(
                        "compare farreach --modes rotation -P workloads/workloadf -p fieldcount=1 -p servers=3"
                                + " -p cache.size=10 -p partition=" + partition + " -p table=" + table + ROUNDS + QUICK,
                        folder)
                .exits(0);
        JsonNode run = results(folder).requiredAt("/runs/0");
        assertThat(run.requiredAt("/properties/cache.admission").asText()).isEqualTo("false");
        assertThat(run.get("missing").asInt()).isZero();
        assertThat(run.requiredAt("/rotation/rounds"))
                .hasSize(3)
                .allMatch(round -> round.get("strayRequests").asInt() == 0);
    }

    @Tag("slow")
    @Test
    void aRotationAddsUpItsRoundsInOneDeployment() throws IOException {
        CommandResult ran = cli.run("compare plain --modes rotation -p servers=4" + ROUNDS + QUICK, folder)
                .exits(0);
        assertThat(plain.deployed).hasSize(1);
        assertThat(plain.open).isZero();
        JsonNode run = results(folder).requiredAt("/runs/0");
        JsonNode rounds = run.requiredAt("/rotation/rounds");
        assertThat(rounds).extracting(round -> round.get("server").asInt()).containsExactlyInAnyOrder(0, 1, 2, 3);
        double mean = 0;
        double others = 0;
        for (JsonNode round : rounds) {
            mean += round.get("busiestThroughput").asDouble() / 4;
            others += round.get("rotatedThroughput").asDouble()
                    / round.get("busiestThroughput").asDouble();
        }
        assertThat(run.get("throughput").asDouble()).isCloseTo(mean + others * mean, within(1e-3));
        assertThat(1 + others).isCloseTo(run.get("normalizedThroughput").asDouble(), withinPercentage(15));
        assertThat(run.requiredAt("/latencyMicros/count").asLong())
                .isEqualTo(run.get("operations").asLong());
        // The model's servers report no work.
        assertThat(ran.out()).contains("4 of 4 rounds of plain were not server-bound", "not saturated");
    }

    @Tag("slow")
    @Test
    void aSearchThatNeverMeetsItsLimitHalvesItsRateAndGivesNoGain() throws IOException {
        cli.run(
                        "sweep plain cache --vary search.p99=1us --modes capped -p servers=1 -p server.rate=1000"
                                + " -p capped.settle=0 -p search.steps=2 -p search.duration=500ms" + QUICK,
                        folder)
                .exits(0);

        JsonNode search = results(folder).requiredAt("/runs/0/search");
        assertThat(search.get("met").asBoolean()).isFalse();
        assertThat(search.requiredAt("/steps/1/target").asDouble())
                .isCloseTo(search.get("flatOut").asDouble() / 4, within(1.0));
        assertThat(results(folder)
                        .requiredAt("/points/0/figures/1/gainWithheld")
                        .asText())
                .isEqualTo("missed_p99");
    }

    /** The rates are of a few operations a second, which even a busy machine keeps to. */
    @Tag("slow")
    @Test
    void aSearchClimbsWhileItsLimitIsMet() throws IOException {
        Cli.with(new SlowWhenFlatOut())
                .run("compare store --p99 1h -p search.steps=2 -p search.duration=1s" + QUICK, folder)
                .exits(0);

        JsonNode run = results(folder).requiredAt("/runs/0");
        assertThat(run.requiredAt("/search/flatOut").asDouble()).isEqualTo(4);
        assertThat(run.requiredAt("/search/steps"))
                .extracting(step -> step.get("target").asDouble() + " " + step.get("met"))
                .containsExactly("2.0 true", "3.0 true");
        assertThat(run.requiredAt("/search/met").asBoolean()).isTrue();
        assertThat(run.requiredAt("/schedule/target").asDouble()).isEqualTo(3);
    }

    /** Answers at once, except that in a run without a target its fifth answer comes after the measured second. */
    private record SlowWhenFlatOut() implements Binding {
        @Override
        public String name() {
            return "store";
        }

        @Override
        public String summary() {
            return "Four operations a second, flat out.";
        }

        @Override
        public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
            AtomicInteger answers = new AtomicInteger();
            boolean flatOut = settings.get(DriverSettings.TARGET) == 0;
            return FakeStore.answering(operation ->
                            flatOut && operation.kind() == Operation.Kind.UPDATE && answers.incrementAndGet() == 5
                                    ? FakeStore.okAfter(Duration.ofSeconds(1))
                                    : Status.OK)
                    .deployment();
        }
    }

    static Stream<String> experiments() {
        return Arrays.stream(WORKLOADS.resolve("experiments").toFile().list());
    }

    @Test
    void everyBundledWorkloadCanBeUsedFromAnotherFolder() throws IOException {
        List<String> files;
        try (Stream<Path> all = Files.walk(WORKLOADS)) {
            files = all.filter(Files::isRegularFile)
                    .map(file -> "workloads/" + WORKLOADS.relativize(file))
                    .filter(name -> !name.contains("/experiments/") && !name.endsWith("-cluster"))
                    .sorted()
                    .toList();
        }
        assertThat(Path.of("workloads")).doesNotExist();

        assertThat(cli.run("sweep nocache --dry-run --modes simulated --vary file=" + String.join(",", files))
                        .exits(0)
                        .out())
                .contains("workloads/orbitcache-paper");
    }

    @ParameterizedTest
    @MethodSource("experiments")
    void aReadyExperimentPlansWithoutAWarningAndIsInTheManual(String name) {
        CommandResult ran =
                cli.run("sweep --dry-run -P workloads/experiments/" + name).exits(0);
        assertThat(ran.out()).contains("runs to make");
        assertThat(ran.err()).isEmpty();
        assertThat(WORKLOADS.resolveSibling("docs/guides/experiments.md"))
                .content()
                .contains("`" + name + "`");
    }

    private List<String> order() throws IOException {
        return results(folder)
                .get("runs")
                .valueStream()
                .map(run -> run.get("repeat") + " "
                        + run.requiredAt("/point/servers").asText() + " "
                        + run.get("binding").asText())
                .toList();
    }
}
