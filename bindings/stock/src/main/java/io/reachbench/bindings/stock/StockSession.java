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
            case INSERT, UPDATE -> write(operation, key);
            case DELETE -> delete(table, key);
        };
    }

    /**
     * YCSB has no upsert, and bindings differ in how they say that a record is absent or present. So a refused update is
     * followed by an insert, and the reverse. The third call is for another thread that inserted in between.
     */
    private site.ycsb.@Nullable Status write(Operation operation, String key) {
        boolean insert = operation.kind() == Operation.Kind.INSERT;
        for (int callsLeft = operation.isUpsert() ? 3 : 1; ; insert = !insert) {
            Map<String, ByteIterator> values = values(operation.row());
            site.ycsb.Status status =
                    insert ? db.insert(operation.table(), key, values) : db.update(operation.table(), key, values);
            if (--callsLeft == 0 || (status != null && status.isOk())) {
                boolean lost = operation.isUpsert() && site.ycsb.Status.NOT_FOUND.equals(status);
                return lost ? site.ycsb.Status.ERROR : status;
            }
        }
    }

    /** The JDBC binding says {@code UNEXPECTED_STATE} when there was nothing to delete. */
    private site.ycsb.@Nullable Status delete(String table, String key) {
        site.ycsb.Status status = db.delete(table, key);
        return site.ycsb.Status.UNEXPECTED_STATE.equals(status)
                        && site.ycsb.Status.NOT_FOUND.equals(db.read(table, key, null, new HashMap<>()))
                ? site.ycsb.Status.NOT_FOUND
                : status;
    }

    private site.ycsb.@Nullable Status read(Operation operation, String key) {
        Map<String, ByteIterator> fields = new HashMap<>();
        site.ycsb.Status status = db.read(operation.table(), key, wanted(operation), fields);
        if (status != null && status.isOk()) {
            copy(fields, operation.addResult()).key().set(operation.key());
        }
        return status;
    }

    private site.ycsb.@Nullable Status scan(Operation operation, String key) {
        Scanned records = new Scanned(operation);
        site.ycsb.Status status = db.scan(operation.table(), key, operation.scanLength(), wanted(operation), records);
        records.passOn();
        return status;
    }

    /** Takes a scan's records from the binding. Those of a long scan are passed on and let go while it lasts. */
    @SuppressWarnings({"JdkObsolete", "serial", "NonApiType"}) // YCSB's interface takes a Vector of HashMaps.
    private static final class Scanned extends Vector<HashMap<String, ByteIterator>> {
        private static final long MAX_HELD_BYTES = 4 << 20;
        private static final int OVERHEAD_BYTES = 128;

        private final Operation operation;
        private final HashMap<String, ByteIterator> placeholder = new HashMap<>();
        private int passed;
        private long heldBytes;

        Scanned(Operation operation) {
            this.operation = operation;
        }

        /** A binding may fill a record after adding it, so each is looked at only when the next comes. */
        @Override
        public synchronized boolean add(HashMap<String, ByteIterator> record) {
            if (!isEmpty()) {
                heldBytes += OVERHEAD_BYTES;
                for (ByteIterator value : lastElement().values()) {
                    heldBytes += OVERHEAD_BYTES + (value == null ? 0 : value.bytesLeft());
                }
            }
            // Once a scan is known to be long, holding its records would only give the collector more to copy.
            if (passed > 0 || heldBytes > MAX_HELD_BYTES) {
                passOn();
            }
            return super.add(record);
        }

        @Override
        public synchronized void addElement(HashMap<String, ByteIterator> record) {
            add(record);
        }

        synchronized void passOn() {
            for (; passed < size(); passed++) {
                copy(set(passed, placeholder), operation.addResult());
            }
        }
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
