package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.interop.BlockingClient;
import io.reachbench.harness.remote.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster loses its switch and a client whose acknowledged writes no snapshot has covered. */
class DeadClientCommandsTest {
    private static final int RECORDS = 10;

    @TempDir
    Path folder;

    private final int port = FreePorts.find(4);
    private Path cluster;
    private Path records;
    private Process client;

    @BeforeEach
    void place() {
        cluster = folder.resolve("cluster");
        records = folder.resolve("records");
    }

    @AfterEach
    void leaveNothingRunning() {
        Invocation.of("cluster down --force --cluster {}", cluster);
        if (client != null) {
            client.destroyForcibly();
        }
    }

    @Test
    void downReplaysTheRecordsEvenIfNoRoleIsLeft() throws Exception {
        write();
        Invocation.of("cluster up --cluster {}", cluster).exits(0);
        startWriter();
        kill("switch", "controller", "server");

        Invocation.of("cluster down --cluster {}", cluster).exits(0);

        assertThat(records.toFile().list()).containsExactly("folder.id");
        Invocation.of("cluster up --cluster {}", cluster).exits(0);
        assertThat(storedRecords()).isEqualTo(RECORDS);
    }

    @Test
    void recordsOutOfReachAreNamedAndThenFoundThroughALauncher() throws Exception {
        write();
        Invocation.of("cluster up --cluster {}", cluster).exits(0);
        Path elsewhere = hideRecordsOfDeadClient();

        for (String command : List.of("status", "down", "up", "down")) {
            assertThat(Invocation.of("cluster {} --cluster {}", command, cluster)
                            .exits(1)
                            .err())
                    .contains("out of reach", records.toString());
        }

        write("launcher=env", "home=" + install(), "place.clients=c", "host.c.client.dir=" + elsewhere);
        assertThat(Invocation.of("cluster up --cluster {}", cluster).exits(0).err())
                .contains("On host c: ", "Records replayed");
        assertThat(storedRecords()).isEqualTo(RECORDS);
        Invocation.of("cluster down --cluster {}", cluster).exits(0);
    }

    @Test
    void theyCanBeGivenUp() throws Exception {
        write();
        Invocation.of("cluster up --cluster {}", cluster).exits(0);
        hideRecordsOfDeadClient();

        assertThat(Invocation.of("cluster up --discard-clients --cluster {}", cluster)
                        .exits(0)
                        .err())
                .contains("Gave up", "are lost");
        assertThat(storedRecords()).isZero();
    }

    private Path hideRecordsOfDeadClient() throws IOException {
        startWriter();
        Path elsewhere = Files.move(records, folder.resolve("elsewhere"));
        kill("switch");
        return elsewhere;
    }

    /** Returns once a shell has been told that its writes, which the switch absorbed, are done. */
    private void startWriter() throws IOException {
        client = Installation.child(List.of("shell", "farreach", "--cluster", cluster.toString()))
                .redirectErrorStream(true)
                .start();
        ClusterFile file = file();
        for (byte[] key : new CoreWorkload(file.settings()).hottestKeys(RECORDS)) {
            client.getOutputStream().write(("insert " + new String(key, UTF_8) + " field0=kept\n").getBytes(UTF_8));
        }
        client.getOutputStream().flush();
        assertThat(client.inputReader(UTF_8)
                        .lines()
                        .filter(line -> line.contains("OK"))
                        .limit(RECORDS)
                        .count())
                .isEqualTo(RECORDS);
    }

    /** The client goes first, so that it hands nothing over. */
    private void kill(String... kinds) {
        List<ProcessHandle> victims = new ArrayList<>(List.of(client.toHandle()));
        ClusterStatus.take(file()).answers().values().stream()
                .filter(answer -> List.of(kinds).contains(answer.kind()))
                .forEach(answer -> victims.add(ProcessHandle.of(answer.pid()).orElseThrow()));
        victims.forEach(victim -> assertThat(victim.parent()).contains(ProcessHandle.current()));
        victims.forEach(ProcessHandle::destroyForcibly);
        victims.forEach(victim -> victim.onExit().join());
    }

    private int storedRecords() {
        ClusterFile file = file();
        try (Deployment deployment =
                        file.attached().deploy(file.settings(), new CoreWorkload(file.settings()), warning -> {});
                BlockingClient caller = new BlockingClient(deployment, 0)) {
            caller.prepare(Operation.Kind.SCAN, "usertable", "u").limitScan(1000);
            return caller.call().resultCount();
        }
    }

    private ClusterFile file() {
        return ClusterFile.read(cluster, Catalog.installed(), warning -> {});
    }

    private Path install() throws IOException {
        Path program = Files.createDirectories(folder.resolve("home/bin")).resolve("ycsb");
        String java = Installation.child(List.of()).command().stream()
                .map(ShellWords::quote)
                .collect(Collectors.joining(" "));
        Files.writeString(
                program,
                "#!/bin/sh\nexport CLASSPATH=" + ShellWords.quote(System.getProperty("java.class.path")) + "\nexec "
                        + java + " \"$@\"\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        return folder.resolve("home");
    }

    private void write(String... more) throws IOException {
        List<String> lines = new ArrayList<>(List.of(
                "binding=farreach",
                "servers=1",
                "port=" + port,
                "pin=off",
                "snapshot.period=0",
                "client.dir=records",
                "cache.size=" + RECORDS,
                "recordcount=" + RECORDS,
                "fieldcount=1",
                "requestdistribution=exactzipfian"));
        lines.addAll(List.of(more));
        Files.write(cluster, lines);
    }
}
