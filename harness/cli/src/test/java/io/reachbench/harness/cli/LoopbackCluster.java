package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Role;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.interop.BlockingClient;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A cluster file with free ports on loopback, and the processes started from it. Closing it stops them. */
final class LoopbackCluster implements AutoCloseable {
    /** The roles' ports come before the metrics ports. */
    private static final int ROLE_PORTS = 4;

    private final Path path;
    private final int port = FreePorts.find(2 * ROLE_PORTS);
    private final List<String> lines = new ArrayList<>(List.of("port=" + port, "pin=off"));

    /** Writes the file. */
    LoopbackCluster(Path path, String... lines) throws IOException {
        this.path = path;
        this.lines.addAll(List.of(lines));
        write();
    }

    /** Writes the file again, with these lines after those that it was made with. */
    void write(String... more) throws IOException {
        Files.write(path, Stream.concat(lines.stream(), Stream.of(more)).toList());
    }

    Path path() {
        return path;
    }

    int port() {
        return port;
    }

    /** The line that makes the roles serve {@link #get}. */
    String metricsPortLine() {
        return "metrics.port=" + (port + ROLE_PORTS);
    }

    /** Runs a command with {@code --cluster}. */
    CommandResult run(String words, Object... values) {
        return Cli.ycsb(
                words + " --cluster {}",
                Stream.concat(Stream.of(values), Stream.of(path)).toArray());
    }

    ClusterFile read() {
        return ClusterFile.read(path, Catalog.installed(), warning -> {});
    }

    /** The status of each role of that kind that is up. */
    List<Answer> answers(String kind) {
        return ClusterStatus.take(read()).answers().values().stream()
                .filter(answer -> answer.kind().equals(kind))
                .toList();
    }

    /** How many requests the servers with these answers have had. */
    static long requests(Collection<Answer> servers) {
        return servers.stream()
                .mapToLong(answer -> answer.counters().getOrDefault(Role.REQUESTS, 0L))
                .sum();
    }

    /** Kills the processes of these roles, which this JVM must have started. */
    static void kill(List<Answer> roles) {
        List<ProcessHandle> processes = roles.stream()
                .map(role -> ProcessHandle.of(role.pid()).orElseThrow())
                .toList();
        assertThat(ProcessHandle.current().descendants()).containsAll(processes);
        processes.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }

    /** The processes that this JVM has started, directly or not, and that still run. One that has ended has no command. */
    static List<ProcessHandle> liveDescendants() {
        return ProcessHandle.current()
                .descendants()
                .filter(child -> child.info().command().isPresent())
                .toList();
    }

    /** Counts up to 1,000 records by a scan. */
    int storedRecords() {
        ClusterFile file = read();
        try (Deployment deployment = file.attach(file.settings(), new CoreWorkload(file.settings()), warning -> {});
                BlockingClient client = new BlockingClient(deployment, 0)) {
            client.prepare(Operation.Kind.SCAN, "usertable", "u").limitScan(1000);
            Operation scan = client.call();
            assertThat(scan.status()).isEqualTo(Status.OK);
            return scan.resultCount();
        }
    }

    /** Asks the first role's metrics server. */
    HttpResponse<String> get(String page, String token) throws IOException, InterruptedException {
        return get(0, page, token);
    }

    HttpResponse<String> get(int role, String page, String token) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + (port + ROLE_PORTS + role) + page))
                .header("Authorization", "Bearer " + token)
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        run("cluster down --force");
    }
}
