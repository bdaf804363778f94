package io.reachbench.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request and its outcome. The caller fills it and hands it to a {@link Session}, which owns it until it calls
 * {@link #complete} or {@link #fail}, exactly once and on the caller's thread. The object is then used again.
 */
public final class Operation {
    /** What is asked of the store. */
    public enum Kind {
        /** Adds the record to {@link Operation#addResult the results}, or ends {@link Status#NOT_FOUND}. */
        READ,
        /** Stores the row as the whole record. */
        INSERT,
        /** Stores the row's fields and keeps the record's others. See also {@link Operation#isUpsert}. */
        UPDATE,
        DELETE,
        /** Adds up to {@link Operation#scanLength} records to the results, in key order from the key on. */
        SCAN
    }

    /** The heap that a result takes beside its bytes, for itself and for each field. */
    private static final int ROW_OVERHEAD_BYTES = 256;

    private static final int FIELD_OVERHEAD_BYTES = 64;

    private final Consumer<Operation> listener;
    private final Row row = new Row();
    private final List<Row> results = new ArrayList<>();
    private Kind kind = Kind.READ;
    private String table = "";
    private List<String> wantedFields = List.of();
    private int scanLength;
    private int resultCount;
    private Status status = Status.UNKNOWN;
    private @Nullable String cause;
    private boolean cacheHit;
    private boolean upsert;
    private long roomForResults = Long.MAX_VALUE;
    private @Nullable Consumer<Row> dropped;

    /** Makes an operation whose {@code listener} is told each outcome. The listener must not call the session. */
    public Operation(Consumer<Operation> listener) {
        this.listener = listener;
    }

    /** Starts a new request. Only the key is kept from the last one. */
    public Operation reset(Kind newKind, String newTable) {
        kind = newKind;
        table = newTable;
        row.clearFields();
        wantedFields = List.of();
        scanLength = 0;
        resultCount = 0;
        cause = null;
        cacheHit = false;
        upsert = false;
        dropped = null;
        return this;
    }

    public Kind kind() {
        return kind;
    }

    public String table() {
        return table;
    }

    public Bytes key() {
        return row.key();
    }

    /** The key and the fields to write. */
    public Row row() {
        return row;
    }

    /** The fields that a read or scan returns. Empty means all. */
    public List<String> wantedFields() {
        return wantedFields;
    }

    public Operation wantFields(List<String> names) {
        wantedFields = names;
        return this;
    }

    public int scanLength() {
        return scanLength;
    }

    public Operation limitScan(int records) {
        scanLength = records;
        return this;
    }

    /** Whether a write must store its record whether or not one exists, as a cache's {@code set} does. */
    public boolean isUpsert() {
        return upsert;
    }

    public Operation markUpsert() {
        upsert = true;
        return this;
    }

    /** For the caller, before the first request: keeps only the latest results that fit in about this much heap. */
    public Operation limitResultBytes(long bytes) {
        roomForResults = bytes;
        return this;
    }

    /** For the caller: shows {@code reader} each result of this request that has to make room, in order. */
    public Operation onResultDropped(Consumer<Row> reader) {
        dropped = reader;
        return this;
    }

    /** Adds an empty record to the results. Fill it before adding the next, since a long scan's are used again. */
    public Row addResult() {
        int size = results.size();
        Row result;
        if (resultCount < size) {
            result = results.get(resultCount);
        } else if (resultCount == size && makesRoom()) {
            result = new Row();
            results.add(result);
        } else {
            result = results.get(resultCount % size);
            if (dropped != null) {
                dropped.accept(result);
            }
        }
        resultCount++;
        result.clearFields().key().clear();
        return result;
    }

    /** How many were added, dropped ones included. */
    public int resultCount() {
        return resultCount;
    }

    /** The index of the first result that has not been dropped. The last two never are. */
    public int firstKeptResult() {
        return Math.max(0, resultCount - results.size());
    }

    public Row result(int index) {
        if (index < firstKeptResult()) {
            throw new IndexOutOfBoundsException("result " + index + " was dropped to make room for later ones");
        }
        return results.get(index < resultCount ? index % results.size() : index);
    }

    /** Whether there is room for another row, which is taken to be as large as the last. */
    private boolean makesRoom() {
        if (results.size() >= 2 && roomForResults >= 0) {
            Row last = results.get(results.size() - 1);
            roomForResults -= ROW_OVERHEAD_BYTES + last.key().length();
            for (int field = 0; field < last.fieldCount(); field++) {
                roomForResults -= FIELD_OVERHEAD_BYTES + last.value(field).length();
            }
        }
        return roomForResults >= 0;
    }

    /** Notes that a cache answered and no server did any work. Call it before {@link #complete}. */
    public void markCacheHit() {
        cacheHit = true;
    }

    public boolean cacheHit() {
        return cacheHit;
    }

    public void complete(Status outcome) {
        status = outcome;
        listener.accept(this);
    }

    /** Completes with a cause that is shown to the user, such as the address that did not answer. */
    public void fail(Status outcome, String why) {
        cause = why;
        complete(outcome);
    }

    public Status status() {
        return status;
    }

    public @Nullable String cause() {
        return cause;
    }
}
