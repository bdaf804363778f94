package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Role;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters of real processes on loopback. Starting one is slow, so each test checks many things in turn. */
@Tag("slow")
class ClusterCommandsTest {
    private static final String READ_ALL =
            " -p readproportion=1 -p updateproportion=0 -p operationcount=500" + " -p requestdistribution=sequential";

    @TempDir
    Path folder;

    @AutoClose
    private LoopbackCluster cluster;

    @BeforeEach
    void writeTheClusterFile() throws IOException {
        folder = Files.createDirectory(folder.resolve("with space"));
        cluster = new LoopbackCluster(
                folder.resolve("cluster"),
                "binding=farreach",
                "servers=2",
                "cache.size=100",
                "recordcount=500",
                "fieldcount=1",
                "dataintegrity=true",
                "readproportion=0",
                "updateproportion=1",
                "requestdistribution=exactzipfian");
    }

    @Test
    void clientsShareAClusterThatOutlivesKillsAndItsSnapshotIsRestored() throws IOException {
        cluster.run("cluster up").exits(0);
        assertThat(cluster.run("load farreach").exits(0).out())
                .contains("[INSERT], Return=OK, 500", "[SERVERS], Requests, 400");

        runAndSaveASnapshotBesideAnotherClient();
        cluster.run("snapshot save {}", folder.resolve("second")).exits(0);
        replaceAKilledSwitch();
        refuseWhatContradictsTheCluster();
        assertThat(folder.resolve("cluster.run/controller-0.log")).content().contains("recoveries: 1", "snapshots: ");
        stopWithoutAController();
        restoreTheSnapshot();
    }

    private void runAndSaveASnapshotBesideAnotherClient() {
        try (RunningCommand other = Cli.process("run farreach --cluster {} -target 2000", cluster.path())
                .start()) {
            Polling.await()
                    .failFast("the other client ended", () -> !other.isAlive())
                    .until(() -> LoopbackCluster.requests(
                                    cluster.answers(Role.SERVER).subList(0, 1))
                            >= 500);
            assertReadEveryRecord(cluster.run("run farreach" + READ_ALL));
            Path shared = folder.resolve("shared");
            assertThat(cluster.run("run farreach -target 50 -p window=1 -p maxexecutiontime=2 --out {}", shared)
                            .exits(0)
                            .err())
                    .contains("requests were not this run's");
            assertThat(shared.resolve("results.json"))
                    .content()
                    .contains("\"otherClients\"")
                    .containsPattern("\"normalizedThroughput\" ?: ?null");
            assertThat(cluster.run("snapshot save {}", folder.resolve("saved"))
                            .exits(0)
                            .out())
                    .contains("Saved 500 records");
            assertThat(other.isAlive()).isTrue();
        }
    }

    private void replaceAKilledSwitch() {
        LoopbackCluster.kill(cluster.answers("switch"));
        assertThat(cluster.run("cluster status").exits(1).out())
                .containsPattern("switch .* down")
                .containsPattern("server 1 .* ready");
        assertThat(cluster.run("cluster up").exits(0).err().lines())
                .singleElement()
                .asString()
                .startsWith("Starting switch");
        assertThat(cluster.run("cluster status").exits(0).out()).contains("recoveries: 1 in");
        CommandResult alone = cluster.run("run farreach" + READ_ALL);
        assertReadEveryRecord(alone);
        assertThat(alone.err()).doesNotContain("requests were not this run's");
    }

    private void refuseWhatContradictsTheCluster() throws IOException {
        cluster.run("run nocache").exits(2);
        cluster.run("run farreach -p servers=3").exits(2);
        cluster.run("load farreach --fresh").exits(2);
        cluster.write("cache.size=101");
        assertThat(cluster.run("run farreach").exits(2).err()).contains("started with other settings");
        cluster.write();
    }

    private void stopWithoutAController() {
        LoopbackCluster.kill(cluster.answers("controller"));
        assertThat(cluster.run("cluster down").exits(0).err()).contains("the write-back needs it");
        assertThat(LoopbackCluster.liveDescendants()).isEmpty();
        assertThat(cluster.run("run farreach").exits(1).err()).contains("127.0.0.1:" + (cluster.port() + 3));
    }

    private void restoreTheSnapshot() throws IOException {
        String store = " -p datadir={} -p servers=3 -p partition=range";
        Path saved = folder.resolve("saved");
        Path restored = folder.resolve("restored");
        Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(saved), 9000));
        ycsb("snapshot restore nocache {}" + store, cut, restored).exits(2);
        assertThat(restored).doesNotExist();
        ycsb("snapshot restore nocache {}" + store, saved, restored).exits(0);
        assertThat(ycsb("snapshot restore nocache {}" + store, saved, restored)
                        .exits(2)
                        .err())
                .contains("not empty");
        CommandResult run = ycsb(
                "run nocache -p recordcount=500 -p fieldcount=1 -p dataintegrity=true" + store + READ_ALL, restored);
        assertReadEveryRecord(run);
        assertThat(run.out()).contains("BusiestShare, 0.33");
    }

    @Test
    void aPortInUseIsNamedAndWhatHadStartedIsStopped() throws IOException {
        try (DatagramSocket taken = new DatagramSocket(cluster.port() + 2, InetAddress.getLoopbackAddress())) {
            assertThat(cluster.run("cluster up").exits(1).err())
                    .contains("cannot bind UDP address 127.0.0.1:" + taken.getLocalPort());
        }
        assertThat(ProcessHandle.current().children()).isEmpty();
        assertThat(folder.resolve("cluster.run/state")).doesNotExist();
        cluster.run("server --id 0-2").exits(2);
    }

    @Test
    void liveVerificationPassesAndLeavesNothing() {
        CommandResult verify = ycsb(
                        "verify farreach --live --kills 1 --seed 1 -p recordcount=1100 -p cache.size=1000 -p servers=2"
                                + " -p processes=1 -p snapshot.period=0 -p datadir={}",
                        folder.resolve("."))
                .exits(0);
        assertThat(verify.out())
                .contains("controller 1, server 1, switch 1")
                .containsPattern("Dirty slots.* maximum 1,0");
        assertThat(LoopbackCluster.liveDescendants()).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("cluster");
    }

    /** Under dataintegrity, a read is OK only if its value is right. */
    private static void assertReadEveryRecord(CommandResult run) {
        assertThat(run.exits(0).out()).contains("[READ], Return=OK, 500");
    }
}
