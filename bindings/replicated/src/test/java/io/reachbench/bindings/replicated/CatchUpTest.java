package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.net.auth.Token;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.HostedRoles;
import io.reachbench.runtime.cluster.Site;
import java.io.File;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three replicas on real sockets, each with a host of its own, so that one can stop. */
@Tag("slow")
class CatchUpTest {
    private static final Token TOKEN = Token.generate();

    private static final int KEYS = 300;

    @TempDir
    Path directory;

    private final Map<Integer, HostedRoles> running = new TreeMap<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private Settings settings;
    private ClusterPlan plan;

    @AfterEach
    void stopAll() {
        running.values().forEach(HostedRoles::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rocksdb", "memory"})
    void aReplicaThatMissedTheTruncatedLogCatchesUpFromASnapshot(String engine) throws IOException {
        place(engine);
        List.of(0, 1, 2).forEach(this::start);
        writeAll("early");
        running.remove(2).close();
        writeAll("missed");
        long missedFrom = Math.max(firstLogEntry(0), firstLogEntry(1));
        for (int round = 0; round < 6; round++) {
            writeAll("round " + round);
        }
        await(() -> Math.min(firstLogEntry(0), firstLogEntry(1)) > missedFrom);

        start(2);
        await(() -> log.stream().anyMatch(line -> line.startsWith("server 2") && line.contains("snapshot")));
        // Without replica 0, these commit only if replica 2 appends them. Without 1 as well, it alone has them and must
        // lead.
        running.remove(0).close();
        perform(1, (operation, key) -> operation.reset(Operation.Kind.DELETE, "usertable"));
        running.remove(1).close();
        running.remove(2).close();
        List.of(0, 2).forEach(this::start);

        List<Operation> reads = perform(KEYS, (operation, key) -> operation.reset(Operation.Kind.READ, "usertable"));
        assertThat(plan.replicas().orElseThrow().leaders())
                .extracting(Site::index)
                .containsExactly(2);
        assertThat(reads.get(0).status()).isEqualTo(Status.NOT_FOUND);
        assertThat(reads.subList(1, KEYS))
                .allSatisfy(
                        read -> assertThat(read.result(0).value(0).toString()).startsWith("round 5"));
    }

    @Test
    void aLeaderReturnsToALogThatWasCutExactlyWhereItsOwnEnds() throws IOException {
        place("memory");
        List.of(0, 1, 2).forEach(this::start);
        // Just short of a snapshot. The rest brings one on, and fits in the first segment of the next term.
        write(56, "before");
        int old = plan.replicas().orElseThrow().leaders().get(0).index();
        running.remove(old).close();
        write(10, "after");
        await(() -> running.keySet().stream().allMatch(replica -> firstLogEntry(replica) > 0));

        start(old);
        await(() -> log.stream().anyMatch(line -> line.startsWith("server " + old) && line.contains("snapshot")));
        running.remove((old + 1) % 3).close();
        write(1, "only with the old leader");
    }

    @Test
    void aReplicaWhoseGroupRatisHasClosedFailsInsteadOfSeemingUp() throws IOException {
        place("memory");
        List.of(0, 1, 2).forEach(this::start);
        write(1, "first");
        int follower = (plan.replicas().orElseThrow().leaders().get(0).index() + 1) % 3;
        File segments = directory
                .resolve("server-00" + follower + "/engine/raft/" + new UUID(1, 0) + "/current")
                .toFile();
        await(() -> Stream.of(segments.listFiles())
                .anyMatch(file -> file.getName().startsWith("log_inprogress") && file.delete()));

        assertThatThrownBy(() -> {
                    // Some dozen of these end the segment.
                    while (!Thread.currentThread().isInterrupted()) {
                        write(4, "more");
                    }
                })
                .hasMessageContaining("server " + follower + ", group 0 has stopped");
    }

    @Test
    void aReplicaWhoseLastEntryIsTornCutsItOffAndCatchesUp() throws IOException {
        place("memory");
        List.of(0, 1, 2).forEach(this::start);
        write(2, "first");
        // With replica 0 down, replica 2 must have the entry that is torn below.
        running.remove(0).close();
        write(2, "last");
        running.remove(2).close();
        Path segment;
        try (DirectoryStream<Path> open = Files.newDirectoryStream(
                directory.resolve("server-002/engine/raft/" + new UUID(1, 0) + "/current"), "log_inprogress_*")) {
            segment = open.iterator().next();
        }
        byte[] whole = Files.readAllBytes(segment);
        Files.write(segment, Arrays.copyOf(Arrays.copyOf(whole, whole.length - 10), whole.length + 4096));

        start(2);
        write(1, "only with replica 2");
        running.remove(1).close();
        start(0);

        assertThat(log).anyMatch(line -> line.contains(segment + " was torn"));
        assertThat(perform(2, (operation, key) -> operation.reset(Operation.Kind.READ, "usertable")))
                .extracting(read -> read.result(0).value(0).toString().replace("-", ""))
                .containsExactly("only with replica 2", "last");
    }

    private void place(String engine) throws IOException {
        settings = Settings.empty()
                .with("datadir", directory.toString())
                .with("engine", engine)
                .with("fieldcount", "1")
                .with("batch", "8")
                .with("pin", "off")
                .with("raft.logsize", "64KB")
                .with("raft.read", "readindex")
                .with("timeout", "20s");
        for (int replica = 0; replica < 3; replica++) {
            try (ServerSocket free = new ServerSocket(0)) {
                settings = settings.with("address.server." + replica, "127.0.0.1:" + free.getLocalPort());
            }
        }
        plan = new ClusterPlan(new Raft(), settings, new CoreWorkload(settings), new Addresses(settings));
    }

    private void start(int replica) {
        running.put(replica, plan.host(List.of(plan.sites().get(replica)), TOKEN, 0, Optional.empty(), log::add));
    }

    private void writeAll(String value) {
        write(KEYS, value);
    }

    private void write(int keys, String value) {
        assertThat(perform(
                        keys,
                        (operation, key) -> operation
                                .reset(Operation.Kind.INSERT, "usertable")
                                .row()
                                .add("field0")
                                .set(Bytes.of(value + "-".repeat(1000)))))
                .allMatch(write -> write.status() == Status.OK);
    }

    private List<Operation> perform(int keys, BiConsumer<Operation, Integer> fill) {
        List<Operation> operations = new ArrayList<>();
        List<Operation> ended = new ArrayList<>();
        try (Deployment clients =
                        plan.attach(settings, new CoreWorkload(settings), TOKEN, Optional.empty(), warning -> {});
                Session session = clients.connect(0, keys)) {
            for (int key = 0; key < keys; key++) {
                Operation operation = new Operation(ended::add);
                fill.accept(operation, key);
                operation.key().set(Bytes.of("key" + key));
                operations.add(operation);
                session.submit(operation);
            }
            while (ended.size() < keys) {
                session.poll(TimeUnit.MILLISECONDS.toNanos(10));
                running.values().forEach(HostedRoles::supervise);
            }
        }
        return operations;
    }

    /** Lists names only, because segments are being removed meanwhile. */
    private long firstLogEntry(int replica) {
        Path segments = directory.resolve("server-00" + replica + "/engine/raft/" + new UUID(1, 0) + "/current");
        return Stream.of(segments.toFile().list())
                .filter(name -> name.startsWith("log_"))
                .mapToLong(name -> Long.parseLong(name.replaceFirst("\\D+(\\d+).*", "$1")))
                .min()
                .orElseThrow();
    }

    private void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            running.values().forEach(HostedRoles::supervise);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }
}
