package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.Role;
import io.reachbench.net.auth.Token;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clusters whose hosts are all this machine, reached through a launcher that is only {@code env}. */
class HostsTest {
    @TempDir
    Path folder;

    @AutoClose
    private LoopbackCluster cluster;

    @BeforeEach
    void install() throws IOException {
        Path home = Cli.installIn(folder.resolve("it's a $home"), "echo a login script says this");
        cluster = new LoopbackCluster(
                folder.resolve("lab"),
                "servers=2",
                "launcher=env",
                "home=" + home,
                "place.servers=a,b",
                "place.clients=c1,c2",
                "host.a.address=127.0.0.1",
                "host.b.address=127.0.0.1",
                "recordcount=301",
                "fieldcount=1");
    }

    @Tag("slow")
    @Test
    void twoClientsMakeOneRunWhichIsIncompleteIfOneIsLost() throws Exception {
        cluster.write(
                "binding=direct",
                "token.file=secret",
                cluster.metricsPortLine(),
                "host.b.datadir=" + folder.resolve("b's data"));
        cluster.run("cluster up").exits(0);
        assertThat(cluster.run("cluster status").exits(0).out()).contains("placement: server 0 on a; server 1 on b");
        assertThat(folder.resolve("b's data/server-001")).isDirectory();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("secret"))))
                .isEqualTo("rw-------");
        String token = Files.readString(folder.resolve("secret")).strip();

        assertThat(cluster.run("load direct").exits(0).out()).contains("[INSERT], Return=OK, 301");
        String rows = cluster.run(
                        "run direct -p readproportion=0 -p updateproportion=0 -p insertproportion=1 -p operationcount=501"
                                + " -target 400 -p measurementtype=raw --out {}",
                        folder.resolve("out"))
                .exits(0)
                .out();
        assertThat(rows.lines().filter(line -> line.startsWith("INSERT,"))).hasSize(501);
        JsonNode run = firstRun("out");
        assertThat(run.requiredAt("/latencyMicros/count").asLong()).isEqualTo(501);
        assertThat(run.requiredAt("/seconds").asDouble())
                .as("the target is shared")
                .isGreaterThan(1.2);
        assertThat(run.requiredAt("/sessions")).hasSize(2);
        assertThat(run.requiredAt("/serverOps/0").asLong()
                        + run.requiredAt("/serverOps/1").asLong())
                .isEqualTo(501);
        assertThat(run.requiredAt("/incomplete").asBoolean(true)).isFalse();
        assertThat(run.toString()).contains("host c2").doesNotContain(token);
        assertThat(cluster.storedRecords()).as("no record was inserted twice").isEqualTo(301 + 501);

        assertThat(cluster.get("/health", "").body()).isEqualTo("ready\n");
        assertThat(cluster.get("/metrics", "wrong").statusCode()).isEqualTo(401);
        assertThat(cluster.get("/metrics", token).body())
                .contains("# TYPE reachbench_requests_total counter")
                .containsPattern("reachbench_requests_total\\{binding=\"direct\",index=\"0\",role=\"server\"} [1-9]");

        Files.writeString(folder.resolve("secret"), Token.generate().secret());
        assertThat(cluster.run("run direct").exits(2).err()).contains("refused the token in");
        assertThat(cluster.run("cluster status").exits(1).out()).contains("refuses this token");
        Files.writeString(folder.resolve("secret"), token);

        assertThat(cluster.run(
                                "compare direct --modes uncapped -p operationcount=100 --out {}",
                                folder.resolve("second"))
                        .exits(2)
                        .err())
                .contains("another is up", "cluster down");

        loseAClient();
        assertThat(cluster.run("cluster down").exits(0).out()).contains("Stopped 2 processes");
        assertThat(folder.resolve("lab.run/server-1.log")).content().contains("is listening", "stopped");
    }

    private void loseAClient() throws IOException {
        long before = requests();
        CompletableFuture<CommandResult> running = CompletableFuture.supplyAsync(
                () -> cluster.run("run direct -target 100 -p operationcount=1e6 --out {}", folder.resolve("lost")));
        Polling.await().until(() -> requests() >= before + 150 || running.isDone());
        ProcessHandle.current()
                .children()
                .filter(HostsTest::isClient)
                .findFirst()
                .orElseThrow()
                .destroyForcibly();
        CommandResult lost = running.join().exits(1);
        assertThat(lost.out()).contains("[OVERALL], Incomplete, 1");
        assertThat(lost.err()).containsPattern("client \\d on host c\\d was lost");
        assertThat(firstRun("lost").requiredAt("/incomplete").asBoolean()).isTrue();
        assertThat(firstRun("lost").requiredAt("/operations").asLong()).isPositive();
        assertThat(ProcessHandle.current().children().filter(HostsTest::isClient))
                .isEmpty();
    }

    /** The roles' launchers are shells that wait for them, and a client's has become the client. */
    private static boolean isClient(ProcessHandle child) {
        return child.info().command().orElse("").endsWith("java");
    }

    @Tag("slow")
    @Test
    void aHostThatIsWrongIsNamedAndNothingIsLeftRunning() throws IOException {
        Cli.installScriptIn(
                folder.resolve("other"),
                "echo 'reachbench Build {\"version\":\"9.9\",\"commit\":\"\",\"machine\":\"\"}'");
        cluster.write("binding=direct", "host.a.home=" + folder.resolve("other"));
        assertThat(cluster.run("cluster up").exits(2).err()).contains("host a has ReachBench 9.9");

        cluster.write("binding=direct", "host.a.launcher=sh -c \"echo 'no route to {host}' >&2; exit 255\"");
        assertThat(cluster.run("cluster up").exits(1).err()).contains("on host a: no route to a");

        cluster.write("binding=direct", "host.a.launcher=no-such-launcher");
        assertThat(cluster.run("cluster up").exits(1).err()).contains("host a", "no-such-launcher");

        cluster.write("binding=direct");
        try (DatagramSocket taken =
                new DatagramSocket(cluster.port() + 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            assertThat(cluster.run("cluster up").exits(1).err())
                    .contains("the server process on host b", ":" + taken.getLocalPort(), "in use");
        }
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cluster status | binding=nocache;host.b.address=192.0.2.1 | cannot reach it",
                "cluster status | binding=direct;host.b.address=no host | host.b.address=no host: expected",
                "cluster status | binding=direct;metrics.port=65535 | leaves no port",
                "run direct -threads 3 | binding=direct | a multiple of 2",
                "run direct -p client.index=1 | binding=direct | number themselves",
                "run direct -p place.servers=a | binding=direct | contradicts the cluster",
                "compare embedded | pin=off | embedded has no roles",
                "compare direct | place.swatch=a | expected place. and one of",
                "compare direct -threads 3 | pin=off | a multiple of 2",
                "snapshot restore direct any.snapshot | binding=direct | Add -p datadir=DIR",
                "snapshot restore direct absent.snapshot -p datadir=here | binding=direct | absent.snapshot",
                "verify direct | pin=off | --cluster needs --live"
            })
    void aWrongFileIsRefusedBeforeAnyHostIsAsked(String command, String lines, String cause) throws IOException {
        cluster.write((lines + ";launcher=false").split(";", -1));
        assertThat(cluster.run(command + "").exits(2).err()).contains(cause);
    }

    private JsonNode firstRun(String out) throws IOException {
        return results(folder.resolve(out)).requiredAt("/runs/0");
    }

    private long requests() {
        return LoopbackCluster.requests(cluster.answers(Role.SERVER));
    }
}
