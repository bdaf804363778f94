package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.SavedFiles.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command destroys earlier results or a user's file. */
class OutputFolderTest {
    private static final String SHORT =
            " store -p recordcount=10 -p operationcount=20 -p warmup=0 -p readproportion=0 -p updateproportion=1";
    private static final String SWEEP = "sweep --vary fieldlength=8,16" + SHORT;

    private final AtomicInteger operations = new AtomicInteger();
    private final Cli cli = Cli.with(FakeStore.answering(operation -> {
        operations.incrementAndGet();
        return Status.OK;
    }));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"run", "compare"})
    void aSweepIsKeptWholeAndCanBeResumedWhereItWasPut(String command) throws IOException {
        succeed(SWEEP + " --out " + folder);
        Path logs = Files.createDirectories(folder.resolve("logs/001-store"));
        Files.writeString(logs.resolve("lock"), "");
        Map<String, String> sweep = contents(folder);
        List<Path> mine = List.of(
                Files.writeString(folder.resolve("notes.txt"), "mine"),
                Files.writeString(folder.resolve("histograms/mine.hlog"), "mine"),
                Files.writeString(folder.resolve("logs/mine.log"), "mine"));

        CommandResult ran = succeed(command + SHORT + " --out " + folder);

        assertThat(ran.err()).contains("Earlier results are now in " + earlier());
        assertThat(contents(earlier())).isEqualTo(sweep);
        assertThat(folder.resolve("results.json")).content().doesNotContain("fieldlength=8");
        assertThat(mine).allSatisfy(file -> assertThat(file).hasContent("mine"));
        operations.set(0);
        succeed(SWEEP + " --out " + earlier());
        assertThat(operations).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({
        "run" + SHORT + ", report.html",
        "load" + SHORT + ", results.json",
        "run" + SHORT + ", histograms",
        "run" + SHORT + " --profile, profile-1-store-running.jfr",
        "compare" + SHORT + ", runs.csv",
        "sweep --vary fieldlength=8" + SHORT + ", points.csv",
        "speed echo --pairs 1 --seconds 1 --warmup 0, speed.json"
    })
    void aUsersFileIsRefusedBeforeAnythingRuns(String command, String name) throws IOException {
        Files.writeString(folder.resolve(name), "mine");
        CommandResult ran = cli.run(command + " --out " + folder).exits(2);
        assertThat(ran.err()).contains(folder.resolve(name) + " is not a result of ReachBench");
        assertThat(contents(folder)).isEqualTo(Map.of(name, "mine"));
        assertThat(operations).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aFolderInUseIsRefusedInThisProcessAndInAnother(@TempDir Path other) throws Exception {
        succeed("run" + SHORT + " --out " + other);
        CompletableFuture<Void> running = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        Cli slow = Cli.with(FakeStore.answering(operation -> {
            running.complete(null);
            released.join();
            return Status.OK;
        }));
        CompletableFuture<CommandResult> first = CompletableFuture.supplyAsync(
                () -> slow.run("run" + SHORT + " -p giveup=0 -p drain=5m --out " + folder));
        try {
            CompletableFuture.anyOf(running, first).join();
            cli.run("run" + SHORT + " --out " + folder).exits(2);
            assertRefused(Cli.process("report {} --out {}", other, folder), "another command is writing there");
        } finally {
            released.complete(null);
        }
        first.join().exits(0);
        succeed("run" + SHORT + " --out " + folder);
    }

    @Test
    void aCommandThatSavesNothingLeavesTheFolderAsItWas() throws IOException {
        succeed("run" + SHORT + " --out " + folder);
        Map<String, String> before = contents(folder);
        Cli refusing = Cli.with(new FakeStore((thread, window) -> {
            throw new BadInputException("no such table");
        }));
        assertThat(refusing.run("run" + SHORT + " --out " + folder).err()).contains("no such table");
        assertThat(contents(folder)).isEqualTo(before);
        assertThat(folder.resolve("earlier")).doesNotExist();
    }

    @Test
    void aReportKeepsTheOneThatItReplacesUnlessTheyAreTheSame() throws IOException {
        succeed("run" + SHORT + " --out " + folder);
        succeed("report " + folder);
        assertThat(folder.resolve("earlier")).doesNotExist();

        Path table = folder.resolve("runs.csv");
        String made = Files.readString(table);
        Files.writeString(table, made + "my own row");
        Path stale = Files.writeString(folder.resolve("histograms/run-009-store-capped.hlog"), "#");
        succeed("report " + folder);
        assertThat(earlier().resolve("runs.csv")).hasContent(made + "my own row");
        assertThat(table).hasContent(made);
        assertThat(stale).doesNotExist();
        assertThat(folder.resolve("results.json")).exists();

        Files.writeString(folder.resolve("report.html"), "mine");
        cli.run("report " + folder).exits(2);
        assertThat(folder.resolve("report.html")).hasContent("mine");
    }

    @Tag("slow")
    @Test
    void aResumedSweepKeepsItsRecordings() throws IOException {
        String sweep = "sweep --profile --vary fieldlength=8" + SHORT + " --out " + folder;
        succeed(sweep);
        Map<String, String> recordings = contents(folder);
        recordings.keySet().removeIf(name -> !name.endsWith(".jfr"));
        Path results = folder.resolve("results.json");
        Files.writeString(
                results, Files.readString(results).replace("\"interrupted\" : false", "\"interrupted\" : true"));
        operations.set(0);
        succeed(sweep);
        assertThat(operations).hasPositiveValue();
        assertThat(recordings).isNotEmpty();
        assertThat(contents(folder).entrySet().containsAll(recordings.entrySet()))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "exportfile=@/rows, rows",
        "exportfile=@/rows -p exporter=site.ycsb.measurements.exporter.JSONArrayMeasurementsExporter, rows",
        "hdrhistogram.fileoutput=true -p hdrhistogram.output.path=@/, UPDATE.hdr",
        "measurementtype=raw -p measurement.raw.output_file=@/raw, raw"
    })
    void aFileThatAPropertyNamesIsKeptOrRefused(String properties, String name) throws IOException {
        String command = "run" + SHORT + " -p " + properties.replace("@", folder.toString());
        succeed(command);
        String first = contents(folder).get(name);
        succeed(command + " -p operationcount=30");
        assertThat(contents(folder).values()).anyMatch(content -> content.startsWith(first));

        Files.writeString(folder.resolve(name), "mine");
        cli.run(command).exits(2);
        assertThat(folder.resolve(name)).hasContent("mine");
    }

    @Tag("slow")
    @Test
    void aFullDiskIsRefusedBeforeTheRun() throws Exception {
        String mount = "mount -t tmpfs -o size=64k none \"$0\" && exec \"$@\"";
        List<String> onSmallDisk = List.of("unshare", "-rm", "sh", "-c", mount, folder.toString());
        assumeTrue(
                Launch.of(List.of("true"))
                                .under(onSmallDisk)
                                .under(List.of("env"))
                                .run()
                                .status()
                        == 0,
                "a user may not mount a small disk here");

        assertRefused(
                Cli.process("run null -P workloads/workloada --out {}/results", folder)
                        .under(onSmallDisk),
                "its disk is full");
    }

    private static void assertRefused(Launch command, String cause) {
        assertThat(command.run().exits(2).printed()).contains(cause).doesNotContain("Exception");
    }

    private CommandResult succeed(String command) {
        return cli.run(command).exits(0);
    }

    private Path earlier() {
        assertThat(folder.resolve("earlier").toFile().listFiles()).hasSize(1);
        return folder.resolve("earlier").toFile().listFiles()[0].toPath();
    }
}
