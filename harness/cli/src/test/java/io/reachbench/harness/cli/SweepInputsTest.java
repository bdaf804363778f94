package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Which files, code and data the runs of a sweep are made from, also when it is resumed. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SweepInputsTest {
    private static final String QUICK = " --modes uncapped -p warmup=0 -p recordcount=100 -p operationcount=100";

    private final Set<String> keys = ConcurrentHashMap.newKeySet();

    /** As a table with a primary key. */
    private final Cli database = Cli.with(FakeStore.answering(operation -> {
        if (operation.kind() == Operation.Kind.INSERT) {
            return keys.add(operation.key().toString()) ? Status.OK : Status.ERROR;
        }
        return keys.contains(operation.key().toString()) ? Status.OK : Status.NOT_FOUND;
    }));

    @TempDir
    Path folder;

    private Path out;

    @BeforeEach
    void placeTheResults() {
        out = folder.resolve("out");
    }

    @Test
    void anEditOfAnIncludedFileRefusesTheResume() throws IOException {
        Path program = Files.writeString(folder.resolve("mine.p4"), "#include \"outer.p4\"\n");
        Files.writeString(folder.resolve("outer.p4"), "#include \"inner.p4\"\n#include \"nocache.p4\"\n");
        Path inner = Files.writeString(folder.resolve("inner.p4"), "const bit<8> MINE = 1;\n");
        String sweep = "sweep nocache --vary servers=1 -p engine=memory -p switch.program={} --out {}" + QUICK;
        ycsb(sweep, program, out).exits(0);
        assertThat(ycsb(sweep, program, out).exits(0).err()).contains("1 were made earlier");
        JsonNode before = results(out);

        Files.writeString(inner, "const bit<8> MINE = 2;\n");

        assertThat(ycsb(sweep, program, out).exits(2).err()).contains("a change of " + inner);
        assertThat(results(out)).isEqualTo(before);
    }

    @Test
    void anEditOfTheTraceRefusesTheResume() throws IOException {
        String sweep = "sweep null --vary window=1 -p trace={} --out {}" + QUICK;
        ycsb(sweep, trace(10), out).exits(0);

        assertThat(ycsb(sweep, trace(11), out).exits(2).err()).contains("a change of " + trace(11));
    }

    @Test
    void anEditWhileTheSweepRunsFailsItsPoints() throws IOException {
        Path trace = trace(10);
        Cli editing = Cli.with(FakeStore.answering(operation -> {
            if (operation.kind() == Operation.Kind.READ && keys.add("edited")) {
                try {
                    Files.move(
                            Files.writeString(folder.resolve("draft"), "0,other,5,8,1,get,0\n"),
                            trace,
                            StandardCopyOption.ATOMIC_MOVE);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return Status.OK;
        }));

        editing.run("sweep store --vary window=1,2 -p trace=" + trace + " --out " + out + QUICK)
                .exits(1);
        assertThat(results(out).requiredAt("/points/1/error").asText()).contains(trace + " changed");
    }

    @Tag("slow")
    @Test
    void anotherBuildRefusesTheResume() throws Exception {
        String sweep = "sweep null --vary window=1 --out " + out + QUICK;
        ycsb(sweep).exits(0);
        assertThat(Cli.process(sweep).run().exits(0).err()).contains("1 were made earlier");
        Path more = Files.createDirectory(folder.resolve("classes"));
        Files.writeString(more.resolve("Edited.class"), "");

        CommandResult resumed = Cli.process(sweep)
                .environment("CLASSPATH", System.getProperty("java.class.path") + File.pathSeparator + more)
                .run();

        assertThat(resumed.exits(2).err()).contains("a change of the build");
    }

    @Test
    void eachRunKeepsItsCommitAndMachineAndTwoMachinesGiveNoGain() throws IOException {
        String sweep = "sweep null null:window=2 --vary threadcount=1 --out {}" + QUICK;
        ycsb(sweep, out).exits(0);
        JsonNode half = results(out);
        ((ArrayNode) half.get("runs")).remove(1);
        ((ObjectNode) half.requiredAt("/runs/0"))
                .put("commit", "earlier")
                .withObject("/machine")
                .put("cpu", "another");
        Files.writeString(out.resolve("results.json"), half.toString());

        ycsb(sweep, out).exits(0);

        assertThat(results(out).requiredAt("/runs/0/commit").asText()).isEqualTo("earlier");
        assertThat(results(out).requiredAt("/runs/1/commit"))
                .isEqualTo(results(out).get("commit"));
        assertThat(results(out).requiredAt("/runs/1/machine"))
                .isEqualTo(results(out).get("machine"));
        assertThat(results(out).requiredAt("/gains/0/uncappedWithheld").asText())
                .isEqualTo("other_machine");
    }

    @Test
    void eachLengthOfATraceGetsItsOwnLoad() throws IOException {
        ycsb("sweep embedded -p trace={} --vary operationcount=10,1000 -p warmup=0 --out {}", trace(1000), out)
                .exits(0);

        assertThat(results(out).requiredAt("/runs/1/operations").asInt()).isEqualTo(1000);
        assertThat(results(out).requiredAt("/runs/1/missing").asInt()).isZero();
    }

    @Test
    void aStoreThatRefusesDuplicatesIsLoadedOnceOrNotAtAll() throws IOException {
        String compare = "compare store -P workloads/workloadd --repeat 2 -p seed=1 --out " + out + QUICK;

        CommandResult first = database.run(compare).exits(0);
        assertThat(first.err()).containsOnlyOnce("loading the records");
        assertThat(results(out).findValues("INSERT")).hasSize(2);

        CommandResult loadedAlready = database.run(compare).exits(1);
        assertThat(loadedAlready.err()).contains("add --no-load");

        CommandResult unloaded = database.run(compare + " --no-load").exits(0);
        assertThat(unloaded.err()).doesNotContain("loading");

        assertThat(ycsb("compare --no-load --out {}", out).exits(2).err()).contains("--no-load is for");
    }

    @Test
    void aStoreThatRefusesDuplicatesCanBeSweptOverItsSize() throws IOException {
        database.run("sweep store -P workloads/workloadc --vary recordcount=100,200 --out " + out
                        + QUICK.replaceAll(" -p recordcount=\\S+", ""))
                .exits(0);
        assertThat(results(out).requiredAt("/runs/1/missing").asInt(-1)).isZero();
    }

    @Test
    void aPasswordInAPointsFileIsMaskedInErrorsAndIsNoPartOfTheFingerprint(@TempDir Path files) throws IOException {
        Path workload = Files.writeString(files.resolve("workload"), "db.passwd=hunter2\n");
        String sweep = "sweep store --vary window=1,2 -p experiment.workload=" + workload + " --out " + out + QUICK;
        CommandResult refused = Cli.with(FakeStore.answering(operation -> {
                    throw new IllegalStateException("wrong password hunter2 given");
                }))
                .run(sweep);
        assertThat(refused.err()).contains("wrong password ***").doesNotContain("hunter2");

        database.run(sweep).exits(0);
        Files.writeString(workload, "db.passwd=changed\n");
        database.run(sweep).exits(0);
    }

    @Test
    void aDatabaseIsLoadedForUpdatesTooAndNotAgainOnResuming() throws IOException {
        String sweep = "sweep store --vary window=1,2 --out " + out + QUICK;
        database.run(sweep).exits(0);
        assertThat(results(out).requiredAt("/runs/0/missing").asInt()).isZero();
        JsonNode half = results(out);
        ((ArrayNode) half.get("runs")).remove(1);
        Files.writeString(out.resolve("results.json"), half.toString());

        database.run(sweep).exits(0);
        assertThat(results(out).get("runs")).hasSize(2);
    }

    @Tag("slow")
    @Test
    void theNextStartRemovesTheDataOfAKilledSweepAndOfNoLiveOne() throws Exception {
        String sweep = "sweep embedded --vary window=1 -P workloads/workloadc -p datadir=" + folder + QUICK + " --out ";
        try (RunningCommand killed = Cli.process(sweep + out + " -target 0.1").start()) {
            killed.awaitPrinted("[1/1");
            List<String> live = dataDirectories();
            ycsb(sweep + folder.resolve("beside")).exits(0);
            assertThat(dataDirectories()).isNotEmpty().isEqualTo(live);
        }

        ycsb(sweep + out).exits(0);

        assertThat(dataDirectories()).isEmpty();
    }

    private List<String> dataDirectories() {
        return Stream.of(folder.toFile().list())
                .filter(name -> name.startsWith("reachbench-data-"))
                .sorted()
                .toList();
    }

    /** Reads each of so many keys once. */
    private Path trace(int length) throws IOException {
        return Files.write(
                folder.resolve("trace"),
                IntStream.range(0, length)
                        .mapToObj(i -> "0,key" + i + ",6,8,1,get,0")
                        .toList());
    }
}
