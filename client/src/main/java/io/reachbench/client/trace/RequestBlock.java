package io.reachbench.client.trace;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;

/** Consecutive requests, packed into arrays that are used again. */
final class RequestBlock {
    static final int MAX_REQUESTS = 4096;

    private static final int MAX_KEY_BYTES = 1 << 18;

    final Operation.Kind[] kinds = new Operation.Kind[MAX_REQUESTS];
    final int[] valueBytes = new int[MAX_REQUESTS];
    final long[] dueNanos = new long[MAX_REQUESTS];

    private final int[] keyStarts = new int[MAX_REQUESTS + 1];
    private final Bytes keys = new Bytes();
    private int size;

    int size() {
        return size;
    }

    /** Returns true if that made it full. */
    boolean add(Operation.Kind kind, Bytes key, int value, long due) {
        kinds[size] = kind;
        valueBytes[size] = value;
        dueNanos[size] = due;
        keyStarts[++size] = keys.append(key).length();
        return size == MAX_REQUESTS || keys.length() >= MAX_KEY_BYTES;
    }

    void copyKey(int request, Bytes key) {
        key.set(keys.array(), keyStarts[request], keyStarts[request + 1] - keyStarts[request]);
    }

    void clear() {
        size = 0;
        keys.clear();
    }
}
