package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import io.reachbench.api.Bytes;
import io.reachbench.api.Deployment;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.engine.Engines;
import io.reachbench.server.store.StoredRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What deleted records leave in the engine, behind the bindings that apply writes in the order of their arrival. */
@Timeout(120)
class DeletesTest {
    private static final int RECORDS = 50;

    @TempDir
    Path directory;

    private boolean ended;

    @ParameterizedTest
    @CsvSource({"embedded, 1, on", "embedded, 2, on", "embedded, 2, external", "direct, 1, on", "direct, 1, external"})
    void aDeleteLeavesNothing(String binding, int threads, String wal) throws IOException {
        session(binding, threads, wal, session -> {
            insertAll(session);
            for (int i = 0; i < RECORDS - 1; i++) {
                run(session, Operation.Kind.DELETE, i);
            }
            assertThat(run(session, Operation.Kind.READ, 0).status()).isEqualTo(Status.NOT_FOUND);
        });

        withEngine(engine -> assertThat(recordKeys(engine)).hasSize(1));
    }

    @ParameterizedTest
    @CsvSource({"embedded, 1", "embedded, 2", "direct, 1"})
    void tombstonesThatAScanMeetsAreRemoved(String binding, int threads) throws IOException {
        session(binding, threads, "on", this::insertAll);
        withEngine(engine -> recordKeys(engine)
                .subList(0, RECORDS - 1)
                .forEach(key -> engine.put(
                        key, new StoredRecord().start(0, RecordShape.ABSENT).bytes())));

        session(binding, threads, "on", session -> {
            assertThat(run(session, Operation.Kind.SCAN, 0).resultCount()).isEqualTo(1);
            run(session, Operation.Kind.INSERT, 7);
        });

        withEngine(engine -> assertThat(recordKeys(engine)).hasSize(2));
    }

    private void insertAll(Session session) {
        for (int i = 0; i < RECORDS; i++) {
            assertThat(run(session, Operation.Kind.INSERT, i).status()).isEqualTo(Status.OK);
        }
    }

    private Operation run(Session session, Operation.Kind kind, int record) {
        ended = false;
        Operation operation = new Operation(done -> ended = true).reset(kind, "usertable");
        operation.key().set(Bytes.of("user" + (1000 + record)));
        if (kind == Operation.Kind.INSERT) {
            operation.row().add("field0").set(Bytes.of("value"));
        } else if (kind == Operation.Kind.SCAN) {
            operation.limitScan(1);
        }
        session.submit(operation);
        while (!ended) {
            session.poll(1_000_000);
        }
        return operation;
    }

    private void session(String name, int threads, String wal, Consumer<Session> work) {
        Settings settings = Settings.empty()
                .with("servers", "1")
                .with("threadcount", "" + threads)
                .with("wal", wal)
                .with("wal.size", "1MB")
                .with("datadir", directory.toString());
        Binding binding = ServiceLoader.load(Binding.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found -> found.name().equals(name))
                .findAny()
                .orElseThrow();
        try (Deployment deployment = binding.deploy(settings, new CoreWorkload(settings), warning -> {});
                Session session = deployment.connect(0, 1)) {
            work.accept(session);
        }
    }

    private void withEngine(Consumer<Engine> work) throws IOException {
        try (Stream<Path> files = Files.walk(directory);
                EngineProvider.Factory factory = Engines.named(Settings.empty()).configure(Settings.empty(), 1)) {
            Path current =
                    files.filter(file -> file.endsWith("CURRENT")).findAny().orElseThrow();
            try (Engine engine = factory.open(Objects.requireNonNull(current.getParent()))) {
                work.accept(engine);
            }
        }
    }

    /** The server's own entries are under byte 0. */
    private static List<Bytes> recordKeys(Engine engine) {
        List<Bytes> keys = new ArrayList<>();
        engine.scan(new Bytes().append((byte) 1), (key, value) -> keys.add(new Bytes().set(key)));
        return keys;
    }
}
