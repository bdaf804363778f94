package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.net.auth.Token;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clusters whose hosts are all this machine, reached through a launcher that is only {@code env}. */
class HostsTest {
    @TempDir
    Path folder;

    private Path home;
    private Path cluster;
    private int port;

    @BeforeEach
    void install() throws IOException {
        home = folder.resolve("it's a $home");
        cluster = folder.resolve("lab");
        port = FreePorts.find(8);
        String java = Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path")),
                        Installation.jvmOptions().stream())
                .map(ShellWords::quote)
                .collect(Collectors.joining(" "));
        script(home, "echo a login script says this; exec " + java + " " + Ycsb.class.getName() + " \"$@\"");
    }

    @AfterEach
    void leaveNothingRunning() {
        Invocation.of("cluster down --force --cluster {}", cluster);
    }

    @Test
    void twoClientsMakeOneRunAndALossMarksIt() throws Exception {
        write(
                "binding=direct",
                "token.file=secret",
                "metrics.port=" + (port + 4),
                "host.b.datadir=" + folder.resolve("b's data"));
        Invocation.of("cluster up --cluster {}", cluster).exits(0);
        assertThat(Invocation.of("cluster status --cluster {}", cluster)
                        .exits(0)
                        .out())
                .contains("placement: server 0 on a; server 1 on b");
        assertThat(folder.resolve("b's data/server-001")).isDirectory();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("secret"))))
                .isEqualTo("rw-------");
        String token = Files.readString(folder.resolve("secret")).strip();

        assertThat(Invocation.of("load direct --cluster {}", cluster).exits(0).out())
                .contains("[INSERT], Return=OK, 301");
        String rows = Invocation.of(
                        "run direct --cluster {} -p readproportion=0 -p updateproportion=0 -p insertproportion=1 -p operationcount=501"
                                + " -target 400 -p measurementtype=raw --out {}",
                        cluster,
                        folder.resolve("out"))
                .exits(0)
                .out();
        assertThat(rows.lines().filter(line -> line.startsWith("INSERT,"))).hasSize(501);
        JsonNode run = firstRun("out");
        assertThat(run.at("/latencyMicros/count").asLong()).isEqualTo(501);
        assertThat(run.at("/seconds").asDouble()).as("the target is shared").isGreaterThan(1.2);
        assertThat(run.at("/sessions")).hasSize(2);
        assertThat(run.at("/serverOps/0").asLong() + run.at("/serverOps/1").asLong())
                .isEqualTo(501);
        assertThat(run.at("/incomplete").asBoolean(true)).isFalse();
        assertThat(run.toString()).contains("host c2").doesNotContain(token);
        assertThat(storedRecords()).as("no record was inserted twice").isEqualTo(301 + 501);

        assertThat(get("/health", "").body()).isEqualTo("ready\n");
        assertThat(get("/metrics", "wrong").statusCode()).isEqualTo(401);
        assertThat(get("/metrics", token).body())
                .contains("# TYPE reachbench_requests_total counter")
                .containsPattern("reachbench_requests_total\\{binding=\"direct\",role=\"server\",index=\"0\"} [1-9]");

        Files.writeString(folder.resolve("secret"), Token.generate().secret());
        assertThat(Invocation.of("run direct --cluster {}", cluster).exits(2).err())
                .contains("refused the token in");
        assertThat(Invocation.of("cluster status --cluster {}", cluster)
                        .exits(1)
                        .out())
                .contains("refuses this token");
        Files.writeString(folder.resolve("secret"), token);

        assertThat(Invocation.of(
                                "compare direct --modes uncapped -p operationcount=100 --cluster {} --out {}",
                                cluster,
                                folder.resolve("second"))
                        .exits(2)
                        .err())
                .contains("another is up", "cluster down");

        loseAClient();
        assertThat(Invocation.of("cluster down --cluster {}", cluster).exits(0).out())
                .contains("Stopped 2 processes");
        assertThat(folder.resolve("lab.run/server-1.log")).content().contains("is listening", "stopped");
    }

    private void loseAClient() throws IOException {
        ClusterFile file = ClusterFile.read(cluster, Catalog.installed(), warning -> {});
        long before = requests(file);
        CompletableFuture<Invocation> running = CompletableFuture.supplyAsync(() -> Invocation.of(
                "run direct --cluster {} -target 100 -p operationcount=1e6 --out {}", cluster, folder.resolve("lost")));
        while (requests(file) < before + 150 && !running.isDone()) {
            LockSupport.parkNanos(50_000_000);
        }
        ProcessHandle.current()
                .children()
                .filter(HostsTest::isClient)
                .findFirst()
                .orElseThrow()
                .destroyForcibly();
        Invocation lost = running.join().exits(1);
        assertThat(lost.out()).contains("[OVERALL], Incomplete, 1");
        assertThat(lost.err()).containsPattern("client \\d on host c\\d was lost");
        assertThat(firstRun("lost").at("/incomplete").asBoolean()).isTrue();
        assertThat(firstRun("lost").at("/operations").asLong()).isPositive();
        assertThat(ProcessHandle.current().children().filter(HostsTest::isClient))
                .isEmpty();
    }

    /** The roles' launchers are shells that wait for them, and a client's has become the client. */
    private static boolean isClient(ProcessHandle child) {
        return child.info().command().orElse("").endsWith("java");
    }

    @Test
    void aHostThatIsWrongIsNamedAndNothingIsLeftRunning() throws IOException {
        script(
                folder.resolve("other"),
                "echo 'reachbench Build {\"version\":\"9.9\",\"commit\":\"\",\"machine\":\"\"}'");
        write("binding=direct", "host.a.home=" + folder.resolve("other"));
        assertThat(Invocation.of("cluster up --cluster {}", cluster).exits(2).err())
                .contains("host a has ReachBench 9.9");

        write("binding=direct", "host.a.launcher=sh -c \"echo 'no route to {host}' >&2; exit 255\"");
        assertThat(Invocation.of("cluster up --cluster {}", cluster).exits(1).err())
                .contains("on host a: no route to a");

        write("binding=direct", "host.a.launcher=no-such-launcher");
        assertThat(Invocation.of("cluster up --cluster {}", cluster).exits(1).err())
                .contains("host a", "no-such-launcher");

        write("binding=direct");
        try (DatagramSocket taken = new DatagramSocket(port + 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            assertThat(Invocation.of("cluster up --cluster {}", cluster)
                            .exits(1)
                            .err())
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
        write((lines + ";launcher=false").split(";", -1));
        assertThat(Invocation.of(command + " --cluster {}", cluster).exits(2).err())
                .contains(cause);
    }

    private void write(String... more) throws IOException {
        List<String> lines = new ArrayList<>(List.of(
                "servers=2",
                "port=" + port,
                "pin=off",
                "launcher=env",
                "home=" + home,
                "place.servers=a,b",
                "place.clients=c1,c2",
                "host.a.address=127.0.0.1",
                "host.b.address=127.0.0.1",
                "recordcount=301",
                "fieldcount=1"));
        lines.addAll(List.of(more));
        Files.write(cluster, lines);
    }

    private static void script(Path installation, String command) throws IOException {
        Path program = Files.createDirectories(installation.resolve("bin")).resolve("ycsb");
        Files.writeString(program, "#!/bin/sh\n" + command + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    private JsonNode firstRun(String out) throws IOException {
        return new ObjectMapper()
                .readTree(folder.resolve(out).resolve("results.json").toFile())
                .at("/runs/0");
    }

    private HttpResponse<String> get(String path, String token) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (port + 4) + path))
                .header("Authorization", "Bearer " + token)
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }

    private long storedRecords() {
        ClusterFile file = ClusterFile.read(cluster, Catalog.installed(), warning -> {});
        try (Deployment deployment =
                        file.attached().deploy(file.settings(), new CoreWorkload(file.settings()), warning -> {});
                Session session = deployment.connect(0, 1)) {
            AtomicBoolean ended = new AtomicBoolean();
            Operation scan = new Operation(done -> ended.set(true)).reset(Operation.Kind.SCAN, "usertable");
            scan.key().set("u".getBytes(UTF_8));
            session.submit(scan.limitScan(1000));
            while (!ended.get()) {
                session.poll(10_000_000);
            }
            return scan.resultCount();
        }
    }

    private static long requests(ClusterFile file) {
        return ClusterStatus.take(file).answers().values().stream()
                .mapToLong(answer -> answer.counters().get(Role.REQUESTS))
                .sum();
    }
}
