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
        /** Stores the row's fields and keeps the record's others. */
        UPDATE,
        DELETE,
        /** Adds up to {@link Operation#scanLength} records to the results, in key order from the key on. */
        SCAN
    }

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

    /** Makes an operation whose {@code listener} hears of each outcome. The listener must not call the session. */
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

    /** Adds an empty record to the results, for the session to fill. */
    public Row addResult() {
        if (resultCount == results.size()) {
            results.add(new Row());
        }
        Row result = results.get(resultCount++).clearFields();
        result.key().clear();
        return result;
    }

    public int resultCount() {
        return resultCount;
    }

    public Row result(int index) {
        return results.get(index);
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
