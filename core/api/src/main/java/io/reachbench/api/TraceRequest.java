package io.reachbench.api;

/** One row or record of a trace. The reader keeps one, and resets it before each {@link TraceFormat.Parser} call. */
public final class TraceRequest {
    public static final long UNKNOWN = -1;

    public final Bytes key = new Bytes();
    public Operation.Kind kind = Operation.Kind.READ;
    public long seconds = UNKNOWN;

    /** For a read, the size of what was found, where 0 is a miss. If it is unknown, it is {@code fieldlength}. */
    public long valueBytes = UNKNOWN;

    /** A shorter key is padded to this length. */
    public long keyBytes;

    /** How many requests in a row this stands for. */
    public long count = 1;

    public void reset() {
        key.clear();
        kind = Operation.Kind.READ;
        seconds = UNKNOWN;
        valueBytes = UNKNOWN;
        keyBytes = 0;
        count = 1;
    }
}
