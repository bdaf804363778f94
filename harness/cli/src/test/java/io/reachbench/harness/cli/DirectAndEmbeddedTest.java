package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.bindings.embedded.EmbeddedBinding;
import io.reachbench.client.workload.CoreWorkload;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectAndEmbeddedTest {
    private static final String RECORDS = " -p recordcount=300 -p operationcount=600 -p dataintegrity=true";

    @TempDir
    Path directory;

    @Test
    void dataWrittenUnderOneBindingIsWholeUnderTheOthers() {
        ycsb("load rocksdb -P workloads/workloada -p rocksdb.dir={}" + RECORDS, directory)
                .exits(0);
        for (String binding : List.of("direct -p servers=1", "nocache -p servers=1", "embedded -threads 3")) {
            CommandResult run = ycsb("run " + binding + " -P workloads/workloada -p datadir={}" + RECORDS, directory)
                    .exits(0);
            assertThat(run.out()).contains("[VERIFY], Return=OK").doesNotContain("NOT_FOUND");
        }
    }

    @Test
    void recordsOfAMegabyteGoThroughDirect() {
        String large = " -P workloads/workloada -p servers=2 -p datadir={} -p dataintegrity=true -p recordcount=8"
                + " -p operationcount=30 -p fieldlength=100000";
        ycsb("load direct" + large, directory).exits(0);

        assertThat(ycsb("run direct" + large, directory).exits(0).out()).contains("[VERIFY], Return=OK");
    }

    @Test
    void directTakesWritesOnAnEngineThatStoresNothing() {
        assertThat(ycsb("run direct -P workloads/workloada -p engine=null -p servers=2")
                        .exits(0)
                        .out())
                .contains("[UPDATE], Return=OK");
    }

    @Test
    void theTwoNamesOfRocksDbsDirectoryExcludeEachOther() {
        CommandResult load = ycsb(
                        "load rocksdb -P workloads/workloada -p rocksdb.dir={} -p datadir={}", directory, directory)
                .exits(2);
        assertThat(load.err()).contains("another name for datadir");
        assertThat(directory).isEmptyDirectory();
    }

    /** Each thread rewrites a field of its own, so a merge into a stale record takes another's field back. */
    @ParameterizedTest
    @ValueSource(strings = {"rocksdb", "memory"})
    void embeddedThreadsDoNotUndoEachOthersUpdates(String engine) {
        Settings settings =
                Settings.empty().with("engine", engine).with("threadcount", "3").with("datadir", directory.toString());
        try (Deployment deployment =
                new EmbeddedBinding().deploy(settings, new CoreWorkload(settings), warning -> {})) {
            List<CompletableFuture<Integer>> undone = IntStream.range(0, 3)
                    .mapToObj(thread -> CompletableFuture.supplyAsync(
                            () -> countUndone(deployment, thread), task -> new Thread(task).start()))
                    .toList();

            assertThat(undone.stream().map(CompletableFuture::join)).containsOnly(0);
        }
    }

    private static int countUndone(Deployment deployment, int thread) {
        int undone = 0;
        try (Session session = deployment.connect(thread, 1)) {
            Operation operation =
                    new Operation(ended -> assertThat(ended.status()).isEqualTo(Status.OK));
            operation.key().set(Bytes.of("shared"));
            for (int i = 0; i < 20_000; i++) {
                operation
                        .reset(Operation.Kind.UPDATE, "usertable")
                        .row()
                        .add("field" + thread)
                        .set(Bytes.of("" + i));
                session.submit(operation);
                session.submit(operation.reset(Operation.Kind.READ, "usertable"));
                undone += String.valueOf(operation.result(0).find("field" + thread))
                                .equals("" + i)
                        ? 0
                        : 1;
            }
        }
        return undone;
    }
}
