package io.reachbench.protocol;

import io.reachbench.api.Row;

/** Takes a point-in-time snapshot as it is read: {@link #taken}, each record, and then the end or a failure. */
public interface SnapshotSink {
    /** The snapshot's moment lies between the request for it and this call. */
    void taken();

    /** Takes the next record, in key order within its table. The row is lent for the call. By default it is dropped. */
    default void record(String table, Row row) {}

    default void ended() {}

    void failed(String cause);
}
