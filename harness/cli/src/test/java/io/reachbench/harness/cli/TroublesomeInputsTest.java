package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs for which stock YCSB crashes, hangs or misleads. */
class TroublesomeInputsTest {
    private static final String WORKLOAD_D = "run store -P workloads/workloadd ";

    private final List<String> stored = new CopyOnWriteArrayList<>();
    private final Cli healthy = Cli.with(FakeStore.answering(operation -> Status.OK));
    private final Cli keeping = Cli.with(FakeStore.answering(this::keep));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"uniform", "zipfian", "exactzipfian", "latest", "sequential", "hotspot", "exponential"})
    void countsAreSixtyFourBit(String distribution) {
        CommandResult ran = healthy.run(WORKLOAD_D + "-p recordcount=2700000000 -p requestdistribution=" + distribution)
                .exits(0);
        assertThat(ran.row("[OUTCOMES], Completed")).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-p recordcount=10 -p insertstart=11 -p insertcount=1 | insertstart=11 must be less than recordcount=10",
                "-P absent | absent: there is no such file",
                "-p workload=site.ycsb.workloads.TimeSeriesWorkload | time-series workload is not supported",
                "-p client.count=2 | needs a different client.index",
                "-p client.count=2 -p client.index=2 | must be less than client.count=2",
                "-p exportfile=absent/rows | there is no directory",
                "-p exporter=org.example.Exporter | exporter=org.example.Exporter",
                "-p hdrhistogram.fileoutput=true -p hdrhistogram.output.path=absent/ | there is no directory"
            })
    void badInputExitsTwoAndIsNamed(String options, String message) {
        CommandResult ran =
                healthy.run("run store -p operationcount=1 " + options).exits(2);
        assertThat(ran.err()).contains(message);
        assertThat(ran.out()).isEmpty();
    }

    @Test
    void aMistypedPropertyGetsASuggestion() {
        assertThat(healthy.run("run store -P workloads/workloada -p operationcuont=5")
                        .err())
                .contains("Did you mean operationcount?");
    }

    @Test
    void aTrailingSpaceChangesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("workload"), "recordcount=10 \n");
        assertThat(healthy.run("load store -P " + file).row("[INSERT], Return=OK"))
                .isEqualTo(10);
    }

    @Test
    void aDeadServerExitsOneWithItsAddress() {
        Cli dead = Cli.with(new FakeStore((thread, window) -> {
            throw new RunFailedException("127.0.0.1:6379 refused the connection");
        }));
        CommandResult ran = dead.run("run store -P workloads/workloada").exits(1);
        assertThat(ran.err()).contains("127.0.0.1:6379");
    }

    @Test
    void aTargetBelowTheThreadCountIsKept() {
        CommandResult ran = healthy.run("run store -target 1 -threads 3 -p maxexecutiontime=2")
                .exits(0);
        assertThat(ran.row("[OUTCOMES], Scheduled")).isEqualTo(2);
    }

    @Test
    void proportionsThatDoNotAddUpGiveTheRealMix() {
        CommandResult ran = healthy.run("run store -P workloads/workloada -p scanproportion=0.95")
                .exits(0);
        assertThat(ran.err()).contains("25.6% read, 25.6% update, 48.7% scan");
    }

    @Test
    void aSilentServerEndsWithEveryOperationCounted() throws IOException {
        Cli silent = Cli.with(new FakeStore((thread, window) -> new Session() {
            @Override
            public void submit(Operation operation) {}

            @Override
            public void poll(long maxWaitNanos) {
                LockSupport.parkNanos(maxWaitNanos);
            }

            @Override
            public void close() {}
        }));
        CommandResult ran = silent.run(
                        "run store -P workloads/workloadc -p maxexecutiontime=1 -p drain=50ms -target 100 --out "
                                + folder)
                .exits(1);
        assertThat(ran.row("[READ], Return=TIMEOUT")).isOne();
        assertThat(ran.row("[SCHEDULE], MissedTarget")).isOne();
        assertThat(ran.err()).contains("missed its target", "99 of 100 scheduled operations were never sent");
        JsonNode outcomes = results(folder).requiredAt("/runs/0/outcomes");
        assertThat(outcomes)
                .hasToString("{\"scheduled\":100,\"completed\":0,\"failed\":1,\"unknown\":0,\"unsent\":99}");
    }

    @ParameterizedTest
    @CsvSource({
        "-p client.count=2 -p client.index=0, -p client.count=2 -p client.index=1",
        "-p insertstart=0 -p insertcount=7, -p insertstart=7 -p insertcount=993"
    })
    void clientsThatDivideTheTableLoadAndInsertDifferentRecords(String one, String other) {
        for (String phase : List.of("load", "run")) {
            for (String client : List.of(one, other)) {
                CommandResult ran = keeping.run(phase + " store -P workloads/workloadd -p seed=1 " + client)
                        .exits(0);
                assertThat(ran.out()).doesNotContain("NOT_FOUND");
            }
        }
        assertThat(stored).hasSizeGreaterThan(1050).doesNotHaveDuplicates();
    }

    @Test
    void identicalClientsOnOneMachineInsertDifferentRecords() {
        String command = WORKLOAD_D + "-p table=" + folder.getFileName();
        CompletableFuture<CommandResult> second = new CompletableFuture<>();
        Cli first = Cli.with(FakeStore.answering(operation -> {
            if (!second.isDone()) {
                second.complete(keeping.run(command));
            }
            return keep(operation);
        }));
        assertThat(first.run(command).err()).doesNotContain("insertoffset");
        assertThat(second.join().err()).contains("insertoffset=1000000000000");
        assertThat(stored).hasSizeGreaterThan(20).doesNotHaveDuplicates();
    }

    @Test
    void aStallShowsInTheLatencyFromTheSchedule() {
        AtomicInteger requests = new AtomicInteger();
        Cli stalling = Cli.with(FakeStore.answering(
                operation -> requests.incrementAndGet() != 10 ? Status.OK : FakeStore.okAfter(Duration.ofSeconds(1))));
        CommandResult ran = stalling.run("run store -P workloads/workloadc -target 1000");
        assertThat(ran.row("[Intended-READ], 95thPercentileLatency(us)")).isGreaterThan(900_000);
        assertThat(ran.row("[READ], 95thPercentileLatency(us)")).isLessThan(900_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hdrhistogram", "histogram", "timeseries", "raw"})
    void whenEveryInsertFailsTheFiguresAreDefined(String type) {
        CommandResult ran = Cli.with(FakeStore.answering(operation -> Status.ERROR))
                .run("load store -p recordcount=5 -p measurementtype=" + type)
                .exits(1);
        assertThat(ran.row("[INSERT], Return=ERROR")).isEqualTo(5);
        assertThat(ran.out()).doesNotContain("NaN", "Infinity", Long.toString(Long.MAX_VALUE));
    }

    private Status keep(Operation operation) {
        if (operation.kind() == Operation.Kind.INSERT) {
            stored.add(operation.key().toString());
        }
        return stored.contains(operation.key().toString()) ? Status.OK : Status.NOT_FOUND;
    }
}
