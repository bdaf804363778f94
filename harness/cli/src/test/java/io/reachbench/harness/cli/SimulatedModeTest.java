package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --modes simulated}. With a fixed cost nothing here depends on the machine's speed. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SimulatedModeTest {
    private static final String FIXED = " --modes simulated -p sim.cost=10us -p seed=1";
    private static final String SMALL = " -p recordcount=5000 -p operationcount=5000 -p servers=4 -p cache.size=50";
    private static final String ONE_FIELD = " -p fieldcount=1 -p fieldlength=128";

    @TempDir
    Path folder;

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(doubles = {0.5, 0.8})
    void theWaitAtOneServerIsThatOfQueueingTheory(double load) throws IOException {
        JsonNode run =
                runs("compare nocache --modes simulated -p seed=1 -p servers=1 -p sim.cost=1ms -p sim.link=0 -p arrivals=poisson -p operationcount=1e6 -target "
                                + 1000 * load)
                        .get(0);

        assertThat(run.at("/intendedLatencyMicros/mean").asDouble() - 1000)
                .isCloseTo(1000 * load / (2 * (1 - load)), withinPercentage(5));
    }

    /** Pegasus moves a hot key's bursts from server to server, and large values fill one client's socket buffer. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "pegasus -P workloads/twitter/cluster18 -p operationcount=200000",
        "nocache -P workloads/twitter/cluster37 -p operationcount=40000"
    })
    void theClientIsNotTheLimitOfARack(String workload) throws IOException {
        JsonNode run = runs("compare " + workload + " -p servers=32" + FIXED).get(0);

        assertThat(run.get("throughput").asDouble() / 100_000)
                .as("in servers")
                .isCloseTo(run.get("normalizedThroughput").asDouble(), withinPercentage(10));
        assertThat(run.get("marks")).isEmpty();
    }

    @Tag("slow")
    @Test
    void norIsItForATraceOfLargeValues() throws IOException {
        Path trace = Files.write(
                folder.resolve("large.csv"),
                IntStream.range(0, 20_000)
                        .mapToObj(i -> "0,key" + i % 2000 + ",9,30000,1,get,0")
                        .toList());

        JsonNode run =
                runs("compare nocache -p servers=16 -p trace=" + trace + FIXED).get(0);

        assertThat(run.get("throughput").asDouble() / 100_000)
                .as("in servers")
                .isCloseTo(run.get("normalizedThroughput").asDouble(), withinPercentage(10));
    }

    @Test
    void aRunTooShortToSaturateAServerGivesNoGainUnlessTheWindowIsTheUsers() throws IOException {
        String compare =
                "compare nocache pegasus -P workloads/twitter/cluster18 -p servers=32 -p operationcount=4000" + FIXED;
        runs(compare);
        assertThat(results(folder).at("/gains/0/simulatedWithheld").asText()).isEqualTo("not_saturated");

        runs(compare + " -p window=200");
        assertThat(results(folder).at("/gains/0/simulated").asDouble()).isPositive();
    }

    /** The gains follow from the distribution: the first range's share, over that of the busiest once the hottest keys are gone. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"1, 2.30", "16, 13.9", "128, 69.6"})
    void theGainOnRangesIsTheCalculatedOne(int servers, double gain) throws IOException {
        runs("compare -p partition=range -p insertorder=striped -p cache.admission=false -p servers=" + servers
                + FIXED);

        assertThat(results(folder).at("/gains/0/simulated").asDouble()).isCloseTo(gain, withinPercentage(3));
    }

    @Test
    void aSeedRepeatsARunExactlyAndAnotherDoesNot() throws IOException {
        String command = "compare farreach -P workloads/workloada" + ONE_FIELD + SMALL + FIXED;
        List<JsonNode> first = figures(runs(command).get(0));

        assertThat(figures(runs(command).get(0))).isEqualTo(first);
        assertThat(figures(runs(command + " -p seed=2").get(0))).isNotEqualTo(first);
    }

    @Test
    void anUnloadedRequestTakesItsLinksAndItsCost() throws IOException {
        JsonNode run = runs("compare nocache -p window=1 -p sim.link=100us -p sim.packet=20us" + SMALL + FIXED)
                .get(0);

        assertThat(run.at("/latencyMicros/p50").asLong()).isEqualTo(4 * 100 + 10 + 20 + 1);
        assertThat(run.at("/diagnosis/cause").asText()).isEqualTo("round-trip");
        assertThat(run.at("/simulation/replay").isNull()).isTrue();
    }

    @Test
    void aServersLinkCanBeTheLimit() throws IOException {
        JsonNode run = runs("compare nocache -p sim.bandwidth=10Mbps" + SMALL + " -p servers=1" + FIXED)
                .get(0);

        // A put is a header, a slot's value and a padded key, in a frame.
        assertThat(run.get("throughput").asDouble()).isCloseTo(1e7 / 8 / (72 + 128 + 24 + 66), withinPercentage(1));
        assertThat(run.at("/diagnosis/cause").asText()).isEqualTo("server-link");
    }

    @Test
    void aFullSocketBufferDropsRequestsWhichThenTimeOut() throws IOException {
        JsonNode run = runs("compare nocache -p socket.rcvbuf=16KB -p window=200 -p timeout=5ms -p retries=1000" + SMALL
                        + " -p servers=1" + FIXED)
                .get(0);

        assertThat(run.at("/diagnosis/cause").asText()).isEqualTo("socket-overflow");
        assertThat(run.at("/client/timeouts").asLong()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "farreach -P workloads/workloadf -p dataintegrity=true",
                "farreach -P workloads/workloada -p dataintegrity=true" + ONE_FIELD,
                "netcache -P workloads/workloadd" + ONE_FIELD,
                "farreach -P workloads/workloade -p dataintegrity=true -p maxscanlength=10" + ONE_FIELD,
                "direct -P workloads/workloadb -p table=other -p dataintegrity=true",
                "nocache -P workloads/workloada -p fieldcount=1 -p fieldlength=5000 -threads 2 -p window=4"
            })
    void everyReadFindsItsRecord(String workload) throws IOException {
        JsonNode run = runs("compare " + workload + SMALL + FIXED).get(0);

        assertThat(List.of(
                        run.get("operations").asLong(),
                        run.get("failed").asLong(),
                        run.get("missing").asLong()))
                .containsExactly(5000L, 0L, 0L);
    }

    @Test
    void aDeletedRecordStaysDeleted() throws IOException {
        JsonNode run = runs("compare direct -P workloads/workloadc -p deleteproportion=1" + ONE_FIELD + SMALL
                        + " -p recordcount=10 -p warmup=0 -p window=1" + FIXED)
                .get(0);

        assertThat(run.at("/actions/READ/statuses/OK").asLong()).isBetween(1L, 100L);
    }

    @Test
    void aTraceKeepsItsOwnTimes(@TempDir Path elsewhere) throws IOException {
        Path trace = Files.write(
                elsewhere.resolve("trace"),
                IntStream.range(0, 600)
                        .mapToObj(i -> i / 10 + ",key" + i % 50 + ",5,100,1," + (i % 7 == 0 ? "set" : "get") + ",0")
                        .toList());

        JsonNode run = runs("compare farreach -p cache.size=10 -p trace.speed=1 -p trace=" + trace + FIXED)
                .get(0);

        assertThat(run.get("seconds").asDouble()).isBetween(59.0, 60.0);
        assertThat(run.at("/outcomes/completed").asLong()).isEqualTo(600);
        assertThat(run.get("missing").asLong()).isZero();
    }

    @Tag("slow")
    @Test
    void admissionAndSnapshotsKeepTheirPeriodsInVirtualTime() throws IOException {
        JsonNode run =
                runs("compare farreach --modes simulated -p seed=1 -p sim.cost=1ms -p servers=2 -p recordcount=1e5 -p cache.size=100 -p popularity.change=hot-in -p popularity.keys=20 -p operationcount=0 -p maxexecutiontime=35 -p warmup=0")
                        .get(0);

        JsonNode controller = run.at("/roles/3/counters");
        assertThat(controller.get("snapshots").asLong()).isEqualTo(3);
        assertThat(controller.get("admissions").asLong()).isGreaterThan(40);
    }

    @Tag("slow")
    @Test
    void aThousandServersAreAllKeptAtWork() throws IOException {
        JsonNode run = runs("compare nocache -p servers=1024 -p requestdistribution=uniform" + FIXED)
                .get(0);

        assertThat(run.get("throughput").asDouble()).isCloseTo(1024 * 1e5, withinPercentage(5));
    }

    @Test
    void throughputStopsWhileTheSwitchIsDownAndThenRecovers() throws IOException {
        JsonNode run = runs("compare farreach -p sim.faults=switch@400ms+200ms" + SMALL + FIXED
                        + " -p sim.cost=1ms -p operationcount=0 -p maxexecutiontime=2")
                .get(0);

        List<Double> rates = run.at("/series/throughput")
                .valueStream()
                .map(JsonNode::asDouble)
                .toList();
        assertThat(rates).hasSize(40);
        assertThat(rates.subList(9, 12)).containsOnly(0.0);
        assertThat(rates.subList(25, 40)).allMatch(rate -> rate > rates.get(5) / 2);
        assertThat(run.get("marks").toString()).contains("faults");
        assertThat(run.at("/outcomes/unknown").asLong()).isPositive();
        assertThat(run.at("/simulation/faults/0/reopenedSeconds").asDouble())
                .isStrictlyBetween(
                        0.0, run.at("/simulation/faults/0/refilledSeconds").asDouble());
    }

    @Test
    void aServersCountersOutlastItsCrash() throws IOException {
        JsonNode run = runs("compare direct -p sim.faults=server.0@500ms+100ms -p timeout=50ms -p retries=9" + SMALL
                        + FIXED + " -p servers=1 -p sim.cost=1ms -p operationcount=0 -p maxexecutiontime=1 -p window=4")
                .get(0);

        assertThat(run.at("/serverOps/0").asLong()).isBetween(700L, 910L);
    }

    @Test
    void aRunThatEndsBeforeItsFaultFails() {
        assertThat(ycsb("compare nocache -p sim.faults=switch@5s+1s" + SMALL + FIXED + " --out {}", folder)
                        .exits(1)
                        .err())
                .contains("before the end of the fault of switch");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "raft | cannot be simulated",
                "embedded | declares no topology",
                "direct -p sim.faults=switch@1s+1s | there is no switch. The roles are server.0 to server.15",
                "nocache -p sim.faults=switch@1s+1s -p maxexecutiontime=2 | still be down",
                "nocache -p data.keep=true | no data to keep",
                "nocache -p operationcount=0 | never end",
                "nocache -p window=40000 -threads 2 | at most 65536",
                "nocache -P workloads/workloade -p recordcount=1e9 | keeps every record in memory"
            })
    void whatCannotBeSimulatedIsRefused(String options, String cause) {
        assertThat(ycsb("compare " + options + " --modes simulated --out {}", folder)
                        .exits(2)
                        .err())
                .contains(cause);
    }

    @Tag("slow")
    @Test
    void aCacheThatInvalidatesAnswersFewerReadsAndStaysCorrect() throws IOException {
        JsonNode runs = runs(
                "compare netcache netcache:cache.invalidate=true -P workloads/workloada" + ONE_FIELD + SMALL + FIXED);

        assertThat(runs.at("/1/hitRatio").asDouble())
                .isStrictlyBetween(0.0, 0.8 * runs.at("/0/hitRatio").asDouble());
        ycsb("verify netcache -p cache.invalidate=true --seed 1 --schedules 300")
                .exits(0);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "farreach, rocksdb, on",
        "direct, rocksdb, sync",
        "nocache, rocksdb, external",
        "direct, memory, on",
        "netcache, xindex, external",
        "direct, null, on"
    })
    void theBusiestServerIsMeasuredOnItsRealEngine(String binding, String engine, String wal) throws IOException {
        JsonNode run = runs("compare " + binding
                        + " --modes simulated -P workloads/workloada -p sim.replay=4000 -p engine=" + engine
                        + " -p wal=" + wal + ONE_FIELD + SMALL)
                .get(0);

        JsonNode replay = run.at("/simulation/replay");
        assertThat(replay.get("records").asLong()).isCloseTo(engine.equals("null") ? 0 : 5000 / 4, within(150L));
        assertThat(replay.at("/engine/engineGets").asLong()).isPositive();
        assertThat(replay.at("/engine/enginePuts").asLong()).isPositive();
        assertThat(replay.get("syncs").asLong() > 0).isEqualTo(!wal.equals("on"));
        assertThat(run.at("/roles/0/counters/engineSyncs").asLong() > 0).isEqualTo(!wal.equals("on"));
        assertThat(SavedFiles.contents(folder).keySet()).noneMatch(name -> name.startsWith("reachbench-data"));
    }

    @Tag("slow")
    @Test
    void aResumedSweepMeasuresBothSidesOfAGainAgain() throws IOException {
        String sweep =
                "sweep --modes simulated -p engine=memory -p sim.replay=2000 --vary cache.size=10,20 -p recordcount=5000 -p operationcount=5000 --out {}";
        Cli.with()
                .interruptedWhen(err -> err.contains("[4/4"))
                .run(sweep, folder)
                .exits(1);
        ObjectNode saved = (ObjectNode) results(folder);
        JsonNode finished = saved.at("/runs/0");
        saved.withArrayProperty("runs").remove(3);
        Files.writeString(folder.resolve("results.json"), saved.toString());

        assertThat(ycsb(sweep, folder).exits(0).err()).contains("2 runs to make");
        assertThat(results(folder).get("runs")).hasSize(4).first().isEqualTo(finished);
    }

    @Tag("slow")
    @Test
    void aDefaultComparisonLeadsWithTheSimulatedGainInFewLines() throws IOException {
        CommandResult ran = ycsb(
                        "compare -p recordcount=1e5 -p cache.size=1000 -p servers=2 -p operationcount=4e5 -p sim.replay=20000 -p capped.duration=1s -p capped.settle=200ms -p capped.probe=200ms -p warmup=100ms --out {}",
                        folder)
                .exits(0);

        assertThat(ran.out().lines().findFirst().orElseThrow())
                .matches(
                        "farreach over nocache in a simulated rack: [\\d.]+x.*, from [\\d.]+ to [\\d.]+ in 3 repeats of 400,000 operations");
        assertThat(ran.out().lines())
                .hasSizeLessThan(36)
                .anyMatch(line -> line.startsWith("Measured"))
                .anyMatch(line -> line.startsWith("Assumed"));
        assertThat(ran.err())
                .containsSubsequence("nocache: finding its best window", "farreach: finding its best window", "[1/10");
        // Scripts of release 0.2.0 find the real runs where they were.
        assertThat(results(folder).get("runs").findValuesAsText("mode").subList(0, 5))
                .containsExactly("uncapped", "uncapped", "capped", "capped", "simulated");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "nocache direct -p popularity.change=hot-in -p popularity.keys=5 | follows the clock",
                "nocache embedded | [2/3"
            })
    void aDefaultComparisonAddsNoSimulationThatWouldMisleadOrGiveNoGain(String options, String said)
            throws IOException {
        CommandResult ran = ycsb(
                        "compare " + options
                                + " -p engine=memory -p server.rate=1000 -p capped.duration=50ms -p capped.settle=0 -p warmup=0 -p servers=1 -p recordcount=100 -p operationcount=100 --out {}",
                        folder)
                .exits(0);

        assertThat(ran.err()).contains(said);
        assertThat(results(folder).get("runs").findValuesAsText("mode")).containsOnly("uncapped", "capped");
    }

    private JsonNode runs(String command) throws IOException {
        ycsb(command + " --out {}", folder).exits(0);
        return results(folder).get("runs");
    }

    private static List<JsonNode> figures(JsonNode run) {
        return Stream.of("throughput", "latencyMicros", "serverOps", "series", "roles")
                .map(run::get)
                .toList();
    }
}
