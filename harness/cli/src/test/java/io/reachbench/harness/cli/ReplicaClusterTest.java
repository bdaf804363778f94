package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replicas as real processes on loopback. Starting them is slow, so each test checks many things in turn. */
class ReplicaClusterTest {
    @TempDir
    Path folder;

    @Tag("slow")
    @Test
    void serviceGoesOnWithOneReplicaDownAndNamesTheMajorityWithTwo() throws IOException {
        try (LoopbackCluster cluster = new LoopbackCluster(
                folder.resolve("cluster"),
                "binding=raft",
                "recordcount=200",
                "fieldcount=1",
                "dataintegrity=true",
                "readproportion=1",
                "updateproportion=0")) {
            ClusterFile file = cluster.read();
            assertThat(cluster.run("cluster up").exits(0).err().lines())
                    .filteredOn(line -> line.startsWith("Starting server"))
                    .hasSize(3);
            cluster.run("load raft").exits(0);
            assertThat(cluster.run("cluster status").out()).containsPattern("leader: server \\d");

            List<Site> sites = file.plan().sites();
            ClusterStatus whole = ClusterStatus.take(file);
            LoopbackCluster.kill(List.of(whole.of(sites.get(0)).orElseThrow()));
            CommandResult degraded =
                    cluster.run("run raft -p operationcount=200").exits(0);
            assertThat(degraded.out()).contains("[READ], Return=OK, 200");
            assertThat(degraded.err()).contains("No answer from server 0", "are a majority");

            // The run gives up long before an operation has used up its retries.
            long before = requests(file);
            CompletableFuture<CommandResult> running = CompletableFuture.supplyAsync(
                    () -> cluster.run("run raft -target 200 -p operationcount=1000000 -p giveup=3s -p timeout=1m"));
            // The look for its records comes first: 64 reads, which both replicas apply.
            Polling.await().until(() -> requests(file) >= before + 2 * 64 + 20 || running.isDone());
            LoopbackCluster.kill(List.of(whole.of(sites.get(1)).orElseThrow()));
            assertThat(running.join().exits(1).err()).contains("Operations fail, because there is no majority");
            assertThat(cluster.run("run raft").exits(1).err())
                    .contains("there is no majority: no answer from server 0");

            CommandResult down = cluster.run("cluster down").exits(0);
            assertThat(down.out()).contains("Stopped 1 process.");
            assertThat(down.err()).doesNotContain("Starting", "write-back");
            assertThat(Files.readString(file.runDirectory().resolve("server-1.log"))
                            + Files.readString(file.runDirectory().resolve("server-2.log")))
                    .as("the leader's log has Ratis's warnings of its dead peer")
                    .containsPattern("WARN .*->replica-0");
        }
    }

    @Tag("slow")
    @Test
    void withoutProbesAStaleReadIsCaught() {
        CommandResult verify = ycsb(
                        "verify morphling --live --kills 1 -p morphling.probes=off -p morphling.groups=1 -p raft.election=1s"
                                + " -p recordcount=200 -p datadir={}",
                        folder)
                .exits(1);
        assertThat(verify.out())
                .contains("is not linearizable", "SIGKILL: 1, paused with SIGSTOP: 1", "death to service: minimum")
                .containsPattern("reads .* <-- impossible");
        assertThat(LoopbackCluster.liveDescendants()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void verifyRefusesWhatItCannotDo() {
        assertThat(ycsb("verify raft").exits(2).err()).contains("needs --live");
        assertThat(ycsb("verify raft --live -p processes=1").exits(2).err()).contains("each replica needs its own");
    }

    /** Of the two replicas that outlive the first. */
    private static long requests(ClusterFile file) {
        return LoopbackCluster.requests(
                StatusClient.ask(file.plan().sites().subList(1, 3), file.token(), Duration.ofSeconds(10))
                        .answers()
                        .values());
    }
}
