package io.reachbench.bindings.stock;

import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.measurements.Measurements;

/** Calls one {@link DB}. The binding's class loader defines its own copy of this class, linked to its own YCSB. */
public final class StockSession implements Session {
    private static final int MAX_CAUSES = 4;
    private static final Map<String, Status> STATUSES =
            Arrays.stream(Status.values()).collect(Collectors.toMap(Status::name, status -> status));

    private final DB db;

    public StockSession(Class<? extends DB> type, Properties properties)
            throws ReflectiveOperationException, DBException {
        Measurements.setProperties(properties);
        db = type.getConstructor().newInstance();
        db.setProperties(properties);
        db.init();
    }

    @Override
    public void submit(Operation operation) {
        site.ycsb.Status answer;
        try {
            answer = call(operation);
        } catch (RuntimeException e) {
            operation.fail(Status.ERROR, describe(e));
            return;
        }
        Status status = answer == null ? Status.ERROR : STATUSES.getOrDefault(answer.getName(), Status.ERROR);
        if (status.answered()) {
            operation.complete(status);
        } else {
            operation.fail(status, "the binding returned " + (answer == null ? "null" : answer.getName()));
        }
    }

    @Override
    public void poll(long maxWaitNanos) {
        LockSupport.parkNanos(maxWaitNanos);
    }

    @Override
    public void close() {
        try {
            db.cleanup();
        } catch (DBException e) {
            throw new RunFailedException(describe(e), e);
        }
    }

    /** An exception and its causes on one line, since the address that refused is often in the last. */
    static String describe(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .map(Throwable::toString)
                .collect(Collectors.joining(", caused by "));
    }

    private site.ycsb.@Nullable Status call(Operation operation) {
        String table = operation.table();
        String key = operation.key().toString();
        return switch (operation.kind()) {
            case READ -> read(operation, key);
            case SCAN -> scan(operation, key);
            case INSERT -> db.insert(table, key, values(operation.row()));
            case UPDATE -> db.update(table, key, values(operation.row()));
            case DELETE -> db.delete(table, key);
        };
    }

    private site.ycsb.@Nullable Status read(Operation operation, String key) {
        Map<String, ByteIterator> fields = new HashMap<>();
        site.ycsb.Status status = db.read(operation.table(), key, wanted(operation), fields);
        if (status != null && status.isOk()) {
            copy(fields, operation.addResult()).key().set(operation.key());
        }
        return status;
    }

    @SuppressWarnings("JdkObsolete") // YCSB's interface takes a Vector.
    private site.ycsb.@Nullable Status scan(Operation operation, String key) {
        Vector<HashMap<String, ByteIterator>> records = new Vector<>();
        site.ycsb.Status status = db.scan(operation.table(), key, operation.scanLength(), wanted(operation), records);
        records.forEach(fields -> copy(fields, operation.addResult()));
        return status;
    }

    private static @Nullable Set<String> wanted(Operation operation) {
        return operation.wantedFields().isEmpty() ? null : new HashSet<>(operation.wantedFields());
    }

    /** The values are copies, since a binding that batches its writes keeps them. */
    private static Map<String, ByteIterator> values(Row row) {
        Map<String, ByteIterator> values = new HashMap<>();
        for (int field = 0; field < row.fieldCount(); field++) {
            values.put(
                    row.name(field), new ByteArrayByteIterator(row.value(field).toArray()));
        }
        return values;
    }

    private static Row copy(Map<String, ByteIterator> fields, Row row) {
        fields.forEach((name, value) -> {
            if (value != null) {
                row.add(name).set(value.toArray());
            }
        });
        return row;
    }
}
