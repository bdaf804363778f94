package io.reachbench.api;

import java.util.Map;

/**
 * One partition's ordered map of bytes. One thread uses it at a time. A failure of the storage beneath it is thrown as
 * {@link RunFailedException}, and the writes since the last {@link #commit} must then not be acknowledged.
 */
public interface Engine extends AutoCloseable {
    /** Receives a scan's entries. Both strings are valid only during the call. */
    interface Visitor {
        /** Returns false to end the scan. */
        boolean visit(Bytes key, Bytes value);
    }

    /** The entries as they were at one moment. Close it before the engine. */
    interface Snapshot extends AutoCloseable {
        void scan(Bytes from, Visitor visitor);

        @Override
        void close();
    }

    /** Fills {@code value} and returns true if the key is present. Sees uncommitted puts. */
    boolean get(Bytes key, Bytes value);

    /** Stores a copy of the entry. Consecutive puts with no other call between them survive a crash all or none. */
    void put(Bytes key, Bytes value);

    /** Visits the entries from {@code from} on, in key order. Sees uncommitted puts. */
    void scan(Bytes from, Visitor visitor);

    /** Includes uncommitted puts. */
    Snapshot snapshot();

    /** Makes the puts so far as durable as the {@code wal} setting promises. Cheap when there are none. */
    void commit();

    /** Makes the puts so far survive a power loss, whatever the {@code wal} setting, if the engine uses a disk. */
    void sync();

    /** Totals since it opened. May be called from any thread, even after {@link #close}. */
    default Map<String, Long> counters() {
        return Map.of();
    }

    @Override
    void close();
}
