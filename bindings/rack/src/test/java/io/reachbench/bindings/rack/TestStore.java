package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Row;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A deployment on real sockets and RocksDB, behind blocking calls. */
final class TestStore implements AutoCloseable {
    static RackBinding binding(String name) {
        return (RackBinding) new RackBindings()
                .bindings(List.of(), List.of()).stream()
                        .filter(binding -> binding.name().equals(name))
                        .findFirst()
                        .orElseThrow();
    }

    static final String FIELD = "field0";
    static final int KEYS = 400;

    /** Keys 0 to {@link #KEYS}, the hottest first. */
    record Keys() implements Dataset {
        @Override
        public String table() {
            return "usertable";
        }

        @Override
        public List<String> fieldNames() {
            return List.of(FIELD);
        }

        @Override
        public int minFieldBytes() {
            return 1;
        }

        @Override
        public List<byte[]> hottestKeys(int limit) {
            return sampleKeys().subList(0, Math.min(limit, KEYS));
        }

        @Override
        public List<byte[]> sampleKeys() {
            return IntStream.range(0, KEYS)
                    .mapToObj(n -> key(n).getBytes(StandardCharsets.UTF_8))
                    .toList();
        }
    }

    final Deployment deployment;
    String table = "usertable";

    private final Session session;
    private boolean ended;
    private final Operation operation = new Operation(unused -> ended = true);

    TestStore(Binding binding, Settings settings) {
        deployment = binding.deploy(settings, new Keys(), warning -> {});
        session = deployment.connect(0, 4);
    }

    static String key(int n) {
        return "key" + (1000 + n);
    }

    Operation write(Kind kind, String key, Map<String, String> fields) {
        start(kind, key);
        fields.forEach((name, value) -> operation.row().add(name).set(Bytes.of(value)));
        return perform();
    }

    /** Returns whether the switch absorbed it. */
    boolean put(String key, String value) {
        assertThat(write(Kind.INSERT, key, Map.of(FIELD, value)).status()).isEqualTo(Status.OK);
        return operation.cacheHit();
    }

    Operation read(String key) {
        start(Kind.READ, key);
        return perform();
    }

    /** Null if there is no such record. */
    Map<String, String> get(String key) {
        assertThat(read(key).status()).isIn(Status.OK, Status.NOT_FOUND);
        return operation.resultCount() == 0 ? null : fields(operation.result(0));
    }

    List<Map.Entry<String, Map<String, String>>> scan(String from, int limit) {
        start(Kind.SCAN, from).limitScan(limit);
        assertThat(perform().status()).isEqualTo(Status.OK);
        return IntStream.range(0, operation.resultCount())
                .mapToObj(operation::result)
                .map(row -> Map.entry(row.key().toString(), fields(row)))
                .toList();
    }

    @Override
    public void close() {
        try (deployment) {
            session.close();
        }
    }

    private Operation start(Kind kind, String key) {
        operation.reset(kind, table).key().set(Bytes.of(key));
        return operation;
    }

    private Operation perform() {
        ended = false;
        session.submit(operation);
        while (!ended) {
            session.poll(10_000_000);
        }
        return operation;
    }

    private static Map<String, String> fields(Row row) {
        Map<String, String> fields = new TreeMap<>();
        for (int i = 0; i < row.fieldCount(); i++) {
            assertThat(fields.put(row.name(i), row.value(i).toString())).isNull();
        }
        return fields;
    }
}
