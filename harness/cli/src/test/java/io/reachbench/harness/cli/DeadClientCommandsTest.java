package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster loses its switch and a client whose acknowledged writes no snapshot has covered. */
@Tag("slow")
class DeadClientCommandsTest {
    private static final int RECORDS = 10;

    @TempDir
    Path folder;

    @AutoClose
    private LoopbackCluster cluster;

    @AutoClose
    private RunningCommand client;

    private Path records;

    @BeforeEach
    void writeTheClusterFile() throws IOException {
        records = folder.resolve("records");
        cluster = new LoopbackCluster(
                folder.resolve("cluster"),
                "binding=farreach",
                "servers=1",
                "snapshot.period=0",
                "client.dir=records",
                "cache.size=" + RECORDS,
                "recordcount=" + RECORDS,
                "fieldcount=1",
                "requestdistribution=exactzipfian");
    }

    @Test
    void downReplaysTheRecordsEvenIfNoRoleIsLeft() throws Exception {
        cluster.run("cluster up").exits(0);
        startWriter();
        killClientAnd("switch", "controller", "server");

        cluster.run("cluster down").exits(0);

        assertThat(records.toFile().list()).containsExactly("folder.id");
        cluster.run("cluster up").exits(0);
        assertThat(cluster.storedRecords()).isEqualTo(RECORDS);
    }

    @Test
    void recordsOutOfReachAreNamedAndThenFoundThroughALauncher() throws Exception {
        cluster.run("cluster up").exits(0);
        Path elsewhere = hideRecordsOfDeadClient();

        for (String command : List.of("status", "down", "up", "down")) {
            assertThat(cluster.run("cluster {}", command).exits(1).err()).contains("out of reach", records.toString());
        }

        cluster.write(
                "launcher=env",
                "home=" + Cli.installIn(folder.resolve("home"), ""),
                "place.clients=c",
                "host.c.client.dir=" + elsewhere);
        assertThat(cluster.run("cluster up").exits(0).err()).contains("On host c: ", "Records replayed");
        assertThat(cluster.storedRecords()).isEqualTo(RECORDS);
        cluster.run("cluster down").exits(0);
    }

    @Test
    void recordsOutOfReachCanBeGivenUp() throws Exception {
        cluster.run("cluster up").exits(0);
        hideRecordsOfDeadClient();

        assertThat(cluster.run("cluster up --discard-clients").exits(0).err()).contains("Gave up", "are lost");
        assertThat(cluster.storedRecords()).isZero();
    }

    private Path hideRecordsOfDeadClient() throws IOException {
        startWriter();
        Path elsewhere = Files.move(records, folder.resolve("elsewhere"));
        killClientAnd("switch");
        return elsewhere;
    }

    /** Returns once a shell has been told that its writes, which the switch absorbed, are done. */
    private void startWriter() throws IOException {
        client = Cli.process("shell farreach --cluster {}", cluster.path()).start();
        for (byte[] key : new CoreWorkload(cluster.read().settings()).hottestKeys(RECORDS)) {
            client.type("insert " + new String(key, UTF_8) + " field0=kept\n");
        }
        client.awaitPrinted(
                printed -> printed.lines().filter(line -> line.contains("OK")).count() == RECORDS);
    }

    /** The client goes first, so that it hands nothing over. */
    private void killClientAnd(String... kinds) {
        List<Answer> roles =
                Stream.of(kinds).flatMap(kind -> cluster.answers(kind).stream()).toList();
        client.kill();
        LoopbackCluster.kill(roles);
    }
}
