package io.reachbench.harness.snapshot;

import java.nio.charset.StandardCharsets;

/**
 * A snapshot file. Numbers are big-endian, and a string is its 32-bit length and its bytes.
 *
 * <pre>
 * magic | version (32) | time in ms since 1970 (64) | entry... | END | records (64) | CRC-32C of all before it (32)
 * entry: TABLE | name, or RECORD | key | fields (32) | (name | value)...
 * </pre>
 *
 * <p>A record belongs to the last table named. A field with the empty name is the one that the store keeps without a
 * name, and that a client takes for its workload's first.
 */
final class SnapshotFormat {
    static final byte[] MAGIC = "ReachBench snapshot\n".getBytes(StandardCharsets.US_ASCII);
    static final int VERSION = 1;

    static final int END = 0;
    static final int TABLE = 1;
    static final int RECORD = 2;

    /** What one record may take in memory, so that a damaged length cannot exhaust it. */
    static final int MAX_RECORD_BYTES = 32 << 20;

    /** What a field is counted as taking besides its name and value. */
    static final int FIELD_OVERHEAD_BYTES = 64;

    static final int BUFFER_BYTES = 1 << 16;

    private SnapshotFormat() {}
}
