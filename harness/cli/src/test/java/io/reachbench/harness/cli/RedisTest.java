package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

/** The bundled binding against real servers. */
@Tag("slow")
class RedisTest {
    private static final String CHECKED = " -p dataintegrity=true -p recordcount=300 -p operationcount=600";

    @TempDir
    Path folder;

    @Test
    void everyWorkloadPassesOnRecordsInYcsbsLayout() throws IOException {
        try (StoreProcess server = StoreProcess.redis(folder, "");
                Jedis redis = new Jedis("127.0.0.1", server.port())) {
            String at = " -p redis.port=" + server.port();
            ycsb("load redis -P workloads/workloada -p insertorder=ordered" + CHECKED + at)
                    .exits(0);
            assertThat(redis.hgetAll("user7"))
                    .hasSize(10)
                    .extractingByKey("field3")
                    .asString()
                    .startsWith("user7:field3:");
            assertThat(redis.zscore("_indices", "user7")).isEqualTo("user7".hashCode());
            assertThat(redis.dbSize()).isEqualTo(301);

            assertThat(ycsb("load redis --fresh -p recordcount=1" + at).exits(2).err())
                    .contains("never erases");
            ycsb("run redis -p insertorder=ordered -p recordcount=300 -p operationcount=50 -p readproportion=0 -p updateproportion=0"
                            + " -p deleteproportion=1" + at)
                    .exits(0);
            assertThat(redis.zcard("_indices")).isLessThan(300).isEqualTo(redis.dbSize() - 1);

            redis.flushAll();
            runsEveryWorkload(at);
        }
    }

    @Test
    void aScanLongerThanAPageHasEveryRecordOnce() throws IOException {
        try (StoreProcess server = StoreProcess.redis(folder, "");
                Jedis redis = new Jedis("127.0.0.1", server.port())) {
            String at = " -p redis.port=" + server.port();
            ycsb("load redis -p recordcount=2500 -p fieldcount=1 -p dataintegrity=true" + at)
                    .exits(0);
            String first = redis.zrange("_indices", 0, 0).iterator().next();
            Path script = Files.writeString(folder.resolve("script"), "scan " + first + " 2300\n");
            String out =
                    Cli.process("shell redis" + at).input(script).run().exits(0).out();
            assertThat(Pattern.compile("(user\\d+):field0")
                            .matcher(out)
                            .results()
                            .map(found -> found.group(1)))
                    .containsExactlyElementsOf(redis.zrange("_indices", 0, 2299));
        }
    }

    @Test
    void aLoginOverTlsWorksAndEachMistakeIsNamed() throws IOException {
        StoreProcess.makeCertificate(folder);
        try (StoreProcess server = StoreProcess.redis(
                folder,
                "--port 0 --tls-port {port} --tls-cert-file cert.pem --tls-key-file key.pem --tls-ca-cert-file cert.pem"
                        + " --requirepass hunter2 --user reader on >hunter3 ~* +hgetall")) {
            String load = "load redis -p recordcount=10 -p redis.port=" + server.port();
            String own = " -p redis.tls=true -p redis.tls.cert=" + folder.resolve("cert.pem") + " -p redis.tls.keyfile="
                    + folder.resolve("key.pem");
            String tls = load + own + " -p redis.tls.ca=" + folder.resolve("cert.pem");

            CommandResult loaded = ycsb(tls + " -p redis.password=hunter2 --out {}", folder.resolve("out"))
                    .exits(0);
            assertThat(loaded.printed() + SavedFiles.contents(folder.resolve("out")))
                    .contains("Return=OK, 10")
                    .doesNotContain("hunter2");
            assertThat(ycsb(tls).exits(1).err()).contains("needs a password");
            assertThat(ycsb(tls + " -p redis.password=wrong").exits(1).err())
                    .contains("127.0.0.1:" + server.port() + " refused redis.password");
            assertThat(ycsb(tls + " -p redis.username=reader -p redis.password=hunter3")
                            .exits(1)
                            .printed())
                    .contains("Return=FORBIDDEN, 10", "NOPERM");
            assertThat(ycsb(load + own).exits(1).err()).contains("TLS with redis at", "certification path");
            assertThat(ycsb(tls + " -p redis.host=localhost").exits(1).err()).contains("TLS with redis at localhost");
            assertThat(ycsb(load).exits(1).err()).contains("is redis.tls right?");
            assertThat(ycsb(tls + " -p redis.tls=false").exits(2).err()).contains("needs redis.tls=true");
            assertThat(ycsb(tls + " -p redis.tls.keyfile=" + folder.resolve("cert.pem"))
                            .exits(2)
                            .err())
                    .contains("PKCS#8");
        }
    }

    @Test
    void aClusterIsFollowedWhileASlotMoves() throws Exception {
        String node = "--cluster-enabled yes --cluster-config-file {port}.conf --cluster-port {}";
        int bus = StoreProcess.freePort();
        try (StoreProcess one = StoreProcess.redis(folder, node, StoreProcess.freePort());
                StoreProcess two = StoreProcess.redis(folder, node, bus);
                Jedis first = new Jedis("127.0.0.1", one.port());
                Jedis second = new Jedis("127.0.0.1", two.port())) {
            first.clusterAddSlots(IntStream.range(0, 8192).toArray());
            second.clusterAddSlots(IntStream.range(8192, 16_384).toArray());
            Launch.of(Cli.arguments(
                            "redis-cli -h 127.0.0.1 -p {} cluster meet 127.0.0.1 {} {}", one.port(), two.port(), bus))
                    .run()
                    .exits(0);
            Polling.await()
                    .until(() -> Stream.of(first, second)
                            .allMatch(each -> each.clusterInfo().contains("state:ok")));

            assertThat(ycsb("load redis -p recordcount=50 -p redis.port=" + one.port())
                            .exits(1)
                            .err())
                    .contains("Add -p redis.cluster=true");
            first.flushAll();
            String at = " -p redis.cluster=true -p redis.port=" + one.port();
            runsEveryWorkload(at);
            assertThat(List.of(first.dbSize(), second.dbSize())).allMatch(keys -> keys > 100);

            // The slot of user0 is on its way to the other node, and has no key left at the first.
            int slot = first.clusterKeySlot("user0").intValue();
            Jedis from = slot < 8192 ? first : second;
            Jedis to = slot < 8192 ? second : first;
            to.clusterSetSlotImporting(slot, idOf(from));
            from.clusterSetSlotMigrating(slot, idOf(to));
            String lone =
                    " redis -P workloads/workloadc -p insertorder=ordered -p recordcount=1 -p dataintegrity=true" + at;
            assertThat(ycsb("load" + lone).exits(0).row("[CLIENT], Redirects")).isEqualTo(1);
            assertThat(to.clusterGetKeysInSlot(slot, 100)).contains("user0");

            CompletableFuture<CommandResult> running =
                    CompletableFuture.supplyAsync(() -> ycsb("run" + lone + " -target 200 -p operationcount=600"));
            Polling.await()
                    .until(() ->
                            running.isDone() || to.info("commandstats").matches("(?s).*cmdstat_asking:calls=\\d\\d.*"));
            to.clusterSetSlotNode(slot, idOf(to));
            from.clusterSetSlotNode(slot, idOf(to));
            assertThat(running.join().exits(0).row("[CLIENT], Redirects"))
                    .as("after MOVED it goes straight there")
                    .isBetween(9.0, 599.0);
        }
    }

    @ParameterizedTest
    @CsvSource({"KILL, 'closed the connection|connection to redis at \\S+ failed'", "STOP, answered nothing in 1000 ms"
    })
    void aServerThatIsLostIsNamedAndWhatWasMeasuredIsKept(String signal, String cause) throws IOException {
        try (StoreProcess server = StoreProcess.redis(folder, "");
                Jedis redis = new Jedis("127.0.0.1", server.port())) {
            String load =
                    "load redis -p recordcount=1e6 -target 2000 -p redis.timeout=1000 -p redis.port=" + server.port();
            CompletableFuture<CommandResult> running =
                    CompletableFuture.supplyAsync(() -> ycsb(load + " --out {}", folder.resolve("out")));
            Polling.await().until(() -> running.isDone() || redis.dbSize() > 1000);
            server.process().signal(signal);
            CommandResult lost = running.join().exits(1);
            assertThat(lost.err())
                    .contains("127.0.0.1:" + server.port())
                    .containsPattern(cause)
                    .doesNotContain("\tat ");
            assertThat(results(folder.resolve("out"))
                            .requiredAt("/runs/0/outcomes/completed")
                            .asLong())
                    .isGreaterThan(700);

            server.process().kill();
            assertThat(ycsb(load).exits(1).err())
                    .contains("cannot reach redis at 127.0.0.1:" + server.port() + ": Connection refused");
        }
    }

    @Test
    void speedMeasuresItBesideRedisBenchmark() {
        StoreProcess.assumeInstalled("redis-server");
        StoreProcess.assumeInstalled("redis-benchmark");
        assertThat(ycsb("speed redis redis-ycsb --pairs 1 --seconds 1 --warmup 0 --out {}", folder)
                        .exits(0)
                        .out())
                .containsPattern("redis-benchmark -P 64 +[1-9][\\d,]+ +[1-9][\\d,]+ +[\\d.]+x")
                .contains("redis-binding/lib on -cp");
        assertThat(LoopbackCluster.liveDescendants())
                .noneMatch(child -> child.info().command().orElse("").contains("redis"));
    }

    private static void runsEveryWorkload(String at) {
        ycsb("load redis -P workloads/workloada -threads 2" + CHECKED + at).exits(0);
        for (String workload :
                List.of("a", "b", "c -p dataintegrity=false", "c -p readallfields=false", "f", "d", "e")) {
            assertThat(ycsb("run redis" + CHECKED + at + " -P workloads/workload" + workload)
                            .exits(0)
                            .out())
                    .contains("[OUTCOMES], Completed, 600")
                    .doesNotContain("NOT_FOUND");
        }
    }

    private static String idOf(Jedis node) {
        return node.clusterNodes()
                .lines()
                .filter(line -> line.contains("myself"))
                .findFirst()
                .orElseThrow()
                .split(" ", 2)[0];
    }
}
