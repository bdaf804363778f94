package io.reachbench.client.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.RecordedOperations;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.Workload;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.net.Clock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceWorkloadTest {
    private final List<String> warnings = Collections.synchronizedList(new ArrayList<>());

    @TempDir
    Path folder;

    @Test
    void threadsTakeEveryRequestOnceAndInTurnThroughManyLapsOfTheRing() throws IOException {
        int requests = 300_001;
        WorkloadSource source = source(
                IntStream.range(0, requests)
                        .mapToObj(i -> "0,k" + i + ",1,0,1,get,0\n")
                        .collect(Collectors.joining()),
                "threadcount=3");
        try (Workload replay = source.runPhase(Clock.SYSTEM, 0)) {
            List<CompletableFuture<List<String>>> threads = Stream.generate(() -> replay.join(new SplittableRandom(1)))
                    .limit(3)
                    .map(joined -> CompletableFuture.supplyAsync(
                            () -> take(joined, requests), task -> new Thread(task).start()))
                    .toList();
            for (int thread = 0; thread < 3; thread++) {
                assertThat(threads.get(thread).join())
                        .isEqualTo(IntStream.iterate(thread, i -> i < requests, i -> i + 3)
                                .mapToObj(i -> "0 READ k" + i)
                                .toList());
            }
        }
    }

    @Test
    void aSecondsRequestsAreSpreadOverItAndARepeatFollowsOn() throws IOException {
        String trace =
                "100,a,1,5,1,set,0\n100,b,1,0,1,get,0\n103,c,1,0,1,delete,0\n102,d,1,9,1,incr,0\n104,e,1,0,1,get,0";
        WorkloadSource source =
                source(trace, "trace.speed=2", "trace.repeat=true", "operationcount=4", "trace.maxvaluebytes=8");
        assertThat(take(source.runPhase(Clock.SYSTEM, 0), 5))
                .containsExactly("0 UPDATE a 5", "250 READ b", "1500 DELETE c", "1750 UPDATE d 8", "2000 UPDATE a 5");
        assertThat(warnings).singleElement().asString().contains("trace.maxvaluebytes=8");
    }

    @Test
    void loadInsertsWhatTheTraceFindsBeforeWritingIt() throws IOException {
        WorkloadSource source = source("""
                0,found,1,7,1,get,0
                0,found,1,8,1,get,0
                0,missed,1,0,1,get,0
                0,missed,1,3,1,set,0
                0,missed,1,3,1,get,0
                0,deleted,1,0,1,delete,0
                """);
        assertThat(take(source.loadPhase(), 9)).containsExactly("0 INSERT found 7");
    }

    @Test
    void onlyThePrefixChoosesHotKeysAndSamples() throws IOException {
        WorkloadSource source = source(
                Stream.of("c b a b a a late late late late".split(" ", -1))
                        .map(key -> "0," + key + ",1,20,1,get,0\n")
                        .collect(Collectors.joining()),
                "trace.prefix=6",
                "trace.lookahead=true");
        assertThat(source.hottestKeys(2)).map(key -> new String(key, UTF_8)).containsExactly("a", "b");
        assertThat(source.sampleKeys()).map(key -> new String(key, UTF_8)).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(source.minFieldBytes()).isEqualTo(20);
    }

    @Test
    void theCacheIsPreloadedOnlyFromRequestsThatAreNotReplayed() throws IOException {
        String trace = IntStream.range(0, 8000)
                .mapToObj(i -> "0," + (i < 2000 ? "early" : "late") + ",1,20,1,get,0\n")
                .collect(Collectors.joining());
        assertThat(((TraceWorkload) source(trace)).warmupRequests()).isEqualTo(2000);
        assertThat(source(trace).hottestKeys(2))
                .map(key -> new String(key, UTF_8))
                .containsExactly("early");
        assertThat(take(source(trace, "trace.warmup=2000").runPhase(Clock.SYSTEM, 0), 9000))
                .hasSize(6000)
                .containsOnly("0 READ late");
        assertThat(source(trace, "trace.warmup=0").hottestKeys(2)).isEmpty();
        assertThatThrownBy(() -> take(source(trace, "trace.warmup=8000").runPhase(Clock.SYSTEM, 0), 1))
                .hasMessageContaining("leaves no request");
    }

    @Test
    void whatOnlyTheWarmupWritesIsLoaded() throws IOException {
        assertThat(take(
                        source("0,a,1,3,1,set,0\n0,b,1,4,1,set,0\n0,a,1,3,1,get,0\n0,b,1,4,1,get,0", "trace.warmup=1")
                                .loadPhase(),
                        9))
                .containsExactly("0 INSERT a 3");
    }

    @Test
    void aBadLineEndsTheRunThatReachesIt() throws IOException {
        WorkloadSource source = source("0,a,1,0,1,get,0\nrubbish\n");
        assertThat(take(source.runPhase(Clock.SYSTEM, 0), 1)).hasSize(1);
        assertThatThrownBy(() -> take(source.runPhase(Clock.SYSTEM, 0), 2))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(":2: ");
        assertThatThrownBy(() -> source("\n")).hasMessageContaining("no requests");
    }

    private WorkloadSource source(String trace, String... properties) throws IOException {
        Settings settings = Settings.empty()
                .with(
                        "trace",
                        Files.writeString(folder.resolve("a trace"), trace).toString());
        for (String property : properties) {
            settings = settings.with(property.split("=", 2)[0], property.split("=", 2)[1]);
        }
        return TraceWorkload.orCore(settings, warnings::add);
    }

    private static List<String> take(Workload workload, int most) {
        try (workload) {
            return take(workload.join(new SplittableRandom(1)), most);
        }
    }

    /** Each request as its due millisecond, action, key and value size. */
    private static List<String> take(Function<Operation, Transaction> thread, int most) {
        Operation operation = new Operation(ended -> {});
        Transaction transaction = thread.apply(operation);
        RecordedOperations feed = transaction.recorded();
        List<String> taken = new ArrayList<>();
        while (taken.size() < most) {
            long due = feed.nextDueNanos();
            if (due == RecordedOperations.ENDED) {
                break;
            } else if (due == RecordedOperations.NOT_READY) {
                LockSupport.parkNanos(100_000);
            } else {
                String request = due / 1_000_000 + " " + transaction.begin() + " " + operation.key();
                Row row = operation.row();
                taken.add(
                        row.fieldCount() == 0
                                ? request
                                : request + " " + row.value(0).length());
            }
        }
        return taken;
    }
}
