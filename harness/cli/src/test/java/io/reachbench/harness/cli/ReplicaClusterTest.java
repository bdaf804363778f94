package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Role;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replicas as real processes on loopback. Starting them is slow, so each test tells a long story. */
class ReplicaClusterTest {
    @TempDir
    Path folder;

    @AfterEach
    void leaveNothingRunning() {
        Invocation.of("cluster down --force --cluster {}", folder.resolve("cluster"));
    }

    @Test
    void serviceGoesOnWithOneReplicaDownAndNamesTheMajorityWithTwo() throws IOException {
        Path path = Files.write(
                folder.resolve("cluster"),
                List.of(
                        "binding=raft",
                        "port=" + FreePorts.find(3),
                        "pin=off",
                        "recordcount=200",
                        "fieldcount=1",
                        "dataintegrity=true",
                        "readproportion=1",
                        "updateproportion=0"));
        ClusterFile file = ClusterFile.read(path, Catalog.installed(), warning -> {});
        assertThat(Invocation.of("cluster up --cluster {}", path).exits(0).err().lines())
                .filteredOn(line -> line.startsWith("Starting server"))
                .hasSize(3);
        Invocation.of("load raft --cluster {}", path).exits(0);
        assertThat(Invocation.of("cluster status --cluster {}", path).out()).containsPattern("leader: server \\d");

        List<Site> sites = file.plan().sites();
        ClusterStatus whole = ClusterStatus.take(file);
        kill(whole.of(sites.get(0)).orElseThrow());
        Invocation degraded = Invocation.of("run raft --cluster {} -p operationcount=200", path)
                .exits(0);
        assertThat(degraded.out()).contains("[READ], Return=OK, 200");
        assertThat(degraded.err()).contains("No answer from server 0", "are a majority");

        // The run gives up long before an operation has used up its retries.
        long before = requests(file);
        CompletableFuture<Invocation> running = CompletableFuture.supplyAsync(() -> Invocation.of(
                "run raft --cluster {} -target 200 -p operationcount=1000000 -p giveup=3s -p timeout=1m", path));
        // The look for its records comes first: 64 reads, which both replicas apply.
        while (requests(file) < before + 2 * 64 + 20 && !running.isDone()) {
            LockSupport.parkNanos(50_000_000);
        }
        kill(whole.of(sites.get(1)).orElseThrow());
        assertThat(running.join().exits(1).err()).contains("Operations fail, because there is no majority");
        assertThat(Invocation.of("run raft --cluster {}", path).exits(1).err())
                .contains("there is no majority: no answer from server 0");

        Invocation down = Invocation.of("cluster down --cluster {}", path).exits(0);
        assertThat(down.out()).contains("Stopped 1 process.");
        assertThat(down.err()).doesNotContain("Starting", "write-back");
    }

    @Test
    void withoutProbesAStaleReadIsCaught() {
        Invocation verify = Invocation.of(
                        "verify morphling --live --kills 1 -p morphling.probes=off -p morphling.groups=1 -p raft.election=1s"
                                + " -p recordcount=200 -p datadir={}",
                        folder)
                .exits(1);
        assertThat(verify.out())
                .contains("is not linearizable", "SIGKILL: 1, paused with SIGSTOP: 1", "death to service: minimum")
                .containsPattern("reads .* <-- impossible");
        assertThat(ProcessHandle.current()
                        .children()
                        .filter(child -> child.info().command().isPresent()))
                .isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void verifyRefusesWhatItCannotDo() {
        assertThat(Invocation.of("verify raft").exits(2).err()).contains("needs --live");
        assertThat(Invocation.of("verify raft --live -p processes=1").exits(2).err())
                .contains("each replica needs its own");
    }

    /** Of the two replicas that outlive the first. */
    private static long requests(ClusterFile file) {
        return StatusClient.ask(file.plan().sites().subList(1, 3), file.token(), Duration.ofSeconds(10))
                .answers()
                .values()
                .stream()
                .mapToLong(answer -> answer.counters().getOrDefault(Role.REQUESTS, 0L))
                .sum();
    }

    private static void kill(Answer replica) {
        ProcessHandle process = ProcessHandle.of(replica.pid()).orElseThrow();
        assertThat(process.parent()).contains(ProcessHandle.current());
        process.destroyForcibly();
        process.onExit().join();
    }
}
