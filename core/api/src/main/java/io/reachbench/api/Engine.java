package io.reachbench.api;

import java.util.Map;
import java.util.Optional;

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

    /**
     * Stores a copy of the entry. Consecutive puts with no other call between them survive a crash all or none. An
     * engine that is full throws, stores nothing, and stays usable.
     */
    void put(Bytes key, Bytes value);

    /**
     * Removes the entry, if there is one. For commits, crashes and snapshots it counts as a put. Returns false, and
     * changes nothing, if this engine cannot remove entries: the caller then keeps a deleted record as a value.
     */
    default boolean remove(Bytes key) {
        return false;
    }

    /** Visits the entries from {@code from} on, in key order. Sees uncommitted puts. */
    void scan(Bytes from, Visitor visitor);

    /** Includes uncommitted puts. */
    Snapshot snapshot();

    /** Makes the puts so far as durable as the {@code wal} setting promises. Cheap when there are none. */
    void commit();

    /**
     * Starts a {@link #commit} without waiting for the disk, and returns a ticket for {@link #isCommitted}. Commits end
     * in the order they started. Other calls may follow at once.
     *
     * @param onEnd is run on any thread when the commit has succeeded or failed, unless it had by the time this returns
     */
    default long startCommit(Runnable onEnd) {
        commit();
        return 0;
    }

    /** Whether that commit has ended. Throws if it failed. */
    default boolean isCommitted(long ticket) {
        return true;
    }

    /**
     * Another handle on the same entries, for another thread to use at the same time, or empty if threads must take
     * turns. One handle sees another's puts at the latest when that one's {@link #startCommit} returns. Any thread may
     * call this, but the first call must not overlap any other call on this engine, which may take no locks until then.
     * Close the handles first. The {@link #counters} of this engine include theirs.
     */
    default Optional<Engine> share() {
        return Optional.empty();
    }

    /** Makes the puts so far survive a power loss, whatever the {@code wal} setting, if the engine uses a disk. */
    void sync();

    /** Totals since it opened. May be called from any thread, even after {@link #close}. */
    default Map<String, Long> counters() {
        return Map.of();
    }

    @Override
    void close();
}
