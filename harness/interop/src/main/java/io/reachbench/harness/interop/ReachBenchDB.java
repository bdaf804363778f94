package io.reachbench.harness.interop;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.text.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Vector;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;

/** Lets YCSB's own client drive one of our bindings. Its name is given to YCSB as {@code -db}, so it must not move. */
public final class ReachBenchDB extends DB {
    private static final Map<String, Status> STATUSES = Stream.of(
                    Status.OK,
                    Status.BATCHED_OK,
                    Status.NOT_FOUND,
                    Status.ERROR,
                    Status.NOT_IMPLEMENTED,
                    Status.UNEXPECTED_STATE,
                    Status.BAD_REQUEST,
                    Status.FORBIDDEN,
                    Status.SERVICE_UNAVAILABLE,
                    new Status("TIMEOUT", "No answer came, and the operation changed nothing."),
                    new Status("UNKNOWN", "No answer came to a write, which may or may not take effect."))
            .collect(Collectors.toMap(Status::getName, status -> status));

    private static final SharedDeployment SHARED = new SharedDeployment();

    private @Nullable BlockingClient client;
    private boolean causeShown;

    @Override
    public void init() throws DBException {
        try {
            client = SHARED.join(getProperties());
        } catch (BadInputException | RunFailedException e) {
            throw new DBException(e.getMessage(), e);
        }
    }

    @Override
    public void cleanup() throws DBException {
        BlockingClient leaving = client;
        client = null;
        try {
            if (leaving != null) {
                SHARED.leave(leaving);
            }
        } catch (RunFailedException e) {
            throw new DBException(e.getMessage(), e);
        }
    }

    @Override
    public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
        Operation read = client().prepare(Operation.Kind.READ, table, key).wantFields(listed(fields));
        Status status = call();
        if (read.resultCount() > 0) {
            result.putAll(fieldsOf(read.result(0)));
        }
        return status;
    }

    @Override
    @SuppressWarnings("NonApiType") // The signature is YCSB's.
    public Status scan(
            String table,
            String startKey,
            int records,
            @Nullable Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        Operation scan = client().prepare(Operation.Kind.SCAN, table, startKey)
                .limitScan(records)
                .wantFields(listed(fields));
        Status status = call();
        for (int record = 0; record < scan.resultCount(); record++) {
            result.add(new HashMap<>(fieldsOf(scan.result(record))));
        }
        return status;
    }

    @Override
    public Status update(String table, String key, Map<String, ByteIterator> values) {
        return write(Operation.Kind.UPDATE, table, key, values);
    }

    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        return write(Operation.Kind.INSERT, table, key, values);
    }

    @Override
    public Status delete(String table, String key) {
        return write(Operation.Kind.DELETE, table, key, Map.of());
    }

    private Status write(Operation.Kind kind, String table, String key, Map<String, ByteIterator> values) {
        Row row = client().prepare(kind, table, key).row();
        values.forEach((name, value) -> row.add(name).set(value.toArray()));
        return call();
    }

    private Status call() {
        Operation ended = client().call();
        // YCSB only counts statuses, so each thread's first cause is shown here.
        if (ended.cause() != null && !causeShown) {
            causeShown = true;
            System.err.println(Secrets.maskText("error: " + ended.status() + ": " + ended.cause()));
        }
        return STATUSES.getOrDefault(ended.status().name(), Status.ERROR);
    }

    private BlockingClient client() {
        return Objects.requireNonNull(client, "init() has not succeeded");
    }

    private static List<String> listed(@Nullable Set<String> fields) {
        return fields == null ? List.of() : List.copyOf(fields);
    }

    private static Map<String, ByteIterator> fieldsOf(Row row) {
        Map<String, ByteIterator> fields = new HashMap<>();
        for (int field = 0; field < row.fieldCount(); field++) {
            fields.put(
                    row.name(field), new ByteArrayByteIterator(row.value(field).toArray()));
        }
        return fields;
    }
}
