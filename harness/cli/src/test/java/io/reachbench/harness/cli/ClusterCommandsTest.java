package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Role;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters of real processes on loopback. Starting one is slow, so each test tells a long story. */
class ClusterCommandsTest {
    private static final String READ_ALL =
            " -p readproportion=1 -p updateproportion=0 -p operationcount=500" + " -p requestdistribution=sequential";

    @TempDir
    Path folder;

    private int port;
    private Path file;
    private Process other;
    private String out;
    private String err;

    @BeforeEach
    void writeFile() throws IOException {
        folder = Files.createDirectory(folder.resolve("with space"));
        port = FreePorts.find(5);
        file = Files.write(
                folder.resolve("cluster"),
                List.of(
                        "binding=farreach",
                        "servers=2",
                        "port=" + port,
                        "cache.size=100",
                        "pin=off",
                        "recordcount=500",
                        "fieldcount=1",
                        "dataintegrity=true",
                        "readproportion=0",
                        "updateproportion=1",
                        "requestdistribution=exactzipfian"));
    }

    @AfterEach
    void leaveNothingRunning() {
        ycsb("cluster down --force --cluster @cluster");
        if (other != null) {
            other.destroyForcibly();
        }
    }

    @Test
    void clientsShareAClusterThatOutlivesKillsAndItsSnapshotIsRestored() throws IOException {
        succeeds("cluster up --cluster @cluster");
        succeeds("load farreach --cluster @cluster");
        assertThat(out).contains("[INSERT], Return=OK, 500", "[SERVERS], Requests, 400");

        other = Installation.child(List.of("run", "farreach", "--cluster", file.toString(), "-target", "2000"))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("other.log").toFile())
                .start();
        while (answers(Role.SERVER).get(0).counters().get(Role.REQUESTS) < 500) {
            assertThat(other.isAlive()).isTrue();
            LockSupport.parkNanos(50_000_000);
        }
        readsEveryRecord("run farreach --cluster @cluster");
        succeeds("run farreach --cluster @cluster -target 50 -p window=1 -p maxexecutiontime=2 --out @shared");
        assertThat(err).contains("requests were not this run's");
        assertThat(folder.resolve("shared/results.json"))
                .content()
                .contains("\"otherClients\"")
                .containsPattern("\"normalizedThroughput\" ?: ?null");
        succeeds("snapshot save --cluster @cluster @saved");
        assertThat(out).contains("Saved 500 records");
        assertThat(other.isAlive()).isTrue();

        other.destroyForcibly().onExit().join();
        succeeds("snapshot save --cluster @cluster @second");
        kill("switch");
        assertThat(ycsb("cluster status --cluster @cluster")).isOne();
        assertThat(out).containsPattern("switch .* down").containsPattern("server 1 .* ready");
        succeeds("cluster up --cluster @cluster");
        assertThat(err.lines()).singleElement().asString().startsWith("Starting switch");
        succeeds("cluster status --cluster @cluster");
        assertThat(out).contains("recoveries: 1 in");
        readsEveryRecord("run farreach --cluster @cluster");
        assertThat(err).doesNotContain("requests were not this run's");

        assertThat(ycsb("run nocache --cluster @cluster")).isEqualTo(2);
        assertThat(ycsb("run farreach --cluster @cluster -p servers=3")).isEqualTo(2);
        assertThat(ycsb("load farreach --cluster @cluster --fresh")).isEqualTo(2);
        Files.writeString(file, Files.readString(file).replace("cache.size=100", "cache.size=101"));
        assertThat(ycsb("run farreach --cluster @cluster")).isEqualTo(2);
        assertThat(err).contains("started with other settings");
        Files.writeString(file, Files.readString(file).replace("cache.size=101", "cache.size=100"));
        assertThat(folder.resolve("cluster.run/controller-0.log")).content().contains("recoveries: 1", "snapshots: ");

        kill("controller");
        succeeds("cluster down --cluster @cluster");
        assertThat(err).contains("the write-back needs it");
        assertThat(ProcessHandle.current()
                        .children()
                        .filter(child -> child.info().command().isPresent()))
                .isEmpty();
        assertThat(ycsb("run farreach --cluster @cluster")).isOne();
        assertThat(err).contains("127.0.0.1:" + (port + 3));

        String store = " -p datadir=@restored -p servers=3 -p partition=range";
        Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(folder.resolve("saved")), 9000));
        assertThat(ycsb("snapshot restore nocache @cut" + store)).isEqualTo(2);
        assertThat(folder.resolve("restored")).doesNotExist();
        succeeds("snapshot restore nocache @saved" + store);
        assertThat(ycsb("snapshot restore nocache @saved" + store)).isEqualTo(2);
        assertThat(err).contains("not empty");
        readsEveryRecord("run nocache -p recordcount=500 -p fieldcount=1 -p dataintegrity=true" + store);
        assertThat(out).contains("BusiestShare, 0.33");
    }

    @Test
    void aPortInUseIsNamedAndWhatHadStartedIsStopped() throws IOException {
        try (DatagramSocket taken = new DatagramSocket(port + 2, InetAddress.getLoopbackAddress())) {
            assertThat(ycsb("cluster up --cluster @cluster")).isOne();
            assertThat(err).contains("cannot bind UDP address 127.0.0.1:" + taken.getLocalPort());
        }
        assertThat(ProcessHandle.current().children()).isEmpty();
        assertThat(folder.resolve("cluster.run/state")).doesNotExist();
        assertThat(ycsb("server --cluster @cluster --id 0-2")).isEqualTo(2);
    }

    @Test
    void liveVerificationPassesAndLeavesNothing() {
        succeeds("verify farreach --live --kills 1 --seed 1 -p recordcount=1100 -p cache.size=1000 -p servers=2"
                + " -p processes=1 -p snapshot.period=0 -p datadir=@.");
        assertThat(out).contains("controller 1, server 1, switch 1").containsPattern("Dirty slots.* maximum 1,0");
        assertThat(ProcessHandle.current()
                        .children()
                        .filter(child -> child.info().command().isPresent()))
                .isEmpty();
        assertThat(folder.toFile().list()).containsExactly("cluster");
    }

    /** Under dataintegrity, a read is OK only if its value is right. */
    private void readsEveryRecord(String command) {
        succeeds(command + READ_ALL);
        assertThat(out).contains("[READ], Return=OK, 500");
    }

    private void kill(String kind) {
        ProcessHandle process = ProcessHandle.of(answers(kind).get(0).pid()).orElseThrow();
        assertThat(process.parent()).contains(ProcessHandle.current());
        process.destroyForcibly();
        process.onExit().join();
    }

    private List<Answer> answers(String kind) {
        return ClusterStatus.take(ClusterFile.read(file, Catalog.installed(), warning -> {}))
                .answers()
                .values()
                .stream()
                .filter(answer -> answer.kind().equals(kind))
                .toList();
    }

    private void succeeds(String command) {
        assertThat(ycsb(command)).as(() -> command + "\n" + out + err).isZero();
    }

    /** {@code @name} is a file in the test's folder. */
    private int ycsb(String command) {
        StringWriter outText = new StringWriter();
        StringWriter errText = new StringWriter();
        String[] args = Arrays.stream(command.split(" ", -1))
                .map(word -> word.replace("@", folder + "/"))
                .toArray(String[]::new);
        int status = new Ycsb(
                        Catalog.installed(), new Interruption(), new PrintWriter(outText), new PrintWriter(errText))
                .execute(args);
        out = outText.toString();
        err = errText.toString();
        return status;
    }
}
