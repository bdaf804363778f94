package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands with engines that keep nothing. */
class EngineCommandsTest {
    private static final String READS =
            " -P workloads/workloadc -p recordcount=300 -p operationcount=200 -p fieldcount=1"
                    + " -p servers=2 -p pin=off -p datadir={} -p engine=";

    @TempDir
    Path folder;

    @Test
    void runLoadsAnEngineThatKeepsNothingAndLeavesThatOutOfItsFigures() throws IOException {
        CommandResult ran = inFolder("run nocache" + READS + "memory --out {}").exits(0);
        assertThat(ran.err()).contains("loading the records first, since engine=memory keeps nothing on disk");
        assertThat(ran.out()).contains("[READ], Return=OK, 200").doesNotContain("[INSERT]");
        JsonNode run = results(folder.resolve("out")).requiredAt("/runs/0");
        assertThat(run.requiredAt("/serverOps/0").asLong()
                        + run.requiredAt("/serverOps/1").asLong())
                .isBetween(200L, 299L);
    }

    @Test
    void theUserCanSkipTheLoadOrForceIt() {
        assertThat(inFolder("run nocache" + READS + "memory --no-load").exits(2).err())
                .contains("lacks 64 of 64 sampled records", "run --load");
        assertThat(inFolder("run nocache" + READS + "rocksdb --load").exits(0).out())
                .contains("[READ], Return=OK, 200");
        inFolder("run nocache" + READS + "memory --load --no-load").exits(2);
    }

    @Test
    void theNullEngineNeedsNoLoadAndItsMissingRecordsRaiseNoAlarm() {
        CommandResult ran = inFolder("run nocache" + READS + "null").exits(0);
        assertThat(ran.out()).contains("[READ], Return=NOT_FOUND, 200");
        assertThat(ran.err()).doesNotContain("missing", "loading");
    }

    @Test
    void aFullEngineFailsTheLoadWithItsCause() {
        String tooMuch = READS + "memory -p memory.limit=1MB -p fieldlength=5000";
        assertThat(inFolder("load nocache" + tooMuch).exits(1).err())
                .contains("the records end with this command", "it has reached memory.limit=1MB");
        assertThat(inFolder("run nocache" + tooMuch).exits(1).err())
                .contains("error: loading nocache", "it has reached memory.limit=1MB");
    }

    @Test
    void theEnginesMemoryIsWhatTheyHoldAndNotWhatTheRunAdded() throws IOException {
        assertThat(inFolder("run nocache" + READS + "memory --out {}").exits(0).out())
                .contains("[ENGINE], MemoryBytes, ");
        assertThat(results(folder.resolve("out"))
                        .requiredAt("/runs/0/engineMemoryBytes")
                        .asLong())
                .isGreaterThan(300 * 100);
    }

    @Tag("slow")
    @Test
    void writesThatAFullServerRefusesToTakeFromTheSwitchFailTheRunWithThatCause() {
        String err = inFolder(
                        "run farreach -P workloads/skewed-writes -p engine=memory -p memory.limit=1MB -p servers=1"
                                + " -p operationcount=30000 -p pin=off -p datadir={}")
                .exits(1)
                .err();
        assertThat(err)
                .containsPattern("up to \\d+ of this client's acknowledged writes .* refuses: .*memory.limit=1MB")
                .containsPattern("at least \\d+ records .* refuses: .*memory.limit=1MB")
                .doesNotContain("is down");
    }

    @Test
    void everyKindOfComparedRunFindsItsRecords() throws IOException {
        CommandResult ran = inFolder(
                        "compare nocache" + READS + "memory --modes uncapped,capped,rotation --out {} -p warmup=0"
                                + " -p server.rate=5000 -p capped.settle=0 -p capped.duration=50ms -p rotation.survey=50ms"
                                + " -p rotation.round=50ms -p rotation.settle=0")
                .exits(0);
        assertThat(ran.err().lines().filter(line -> line.contains("loading the records first")))
                .hasSize(3);
        assertThat(ran.err()).doesNotContain("record missing");
        assertThat(results(folder.resolve("out")).requiredAt("/runs")).hasSize(3);
    }

    @Test
    void whatNeedsLastingDataRefusesSuchAnEngine() {
        String cause = "engine=memory keeps nothing on disk, so ";
        assertThat(inFolder("compare nocache" + READS + "memory -p data.keep=true --out {}")
                        .exits(2)
                        .err())
                .contains(cause);
        assertThat(inFolder("snapshot restore nocache {} -p engine=memory")
                        .exits(2)
                        .err())
                .contains(cause);
        assertThat(inFolder("verify nocache --live -p engine=memory").exits(2).err())
                .contains(cause);
    }

    @Test
    void aCappedRunTakesItsWindowFromTheRuleOfComparisons() throws IOException {
        String capped = "run nocache" + READS + "null --out {} -p server.rate=5000 -p capped.window=20";
        inFolder(capped).exits(0);
        assertThat(results(folder.resolve("out"))
                        .requiredAt("/runs/0/plan/window")
                        .asInt())
                .isEqualTo(40);
        inFolder(capped + " -p server.rate=1000 -p timeout=100ms").exits(0);
        assertThat(results(folder.resolve("out"))
                        .requiredAt("/runs/0/plan/window")
                        .asInt())
                .isEqualTo(25);
    }

    private CommandResult inFolder(String words) {
        return ycsb(words, folder.resolve("data"), folder.resolve("out"));
    }
}
