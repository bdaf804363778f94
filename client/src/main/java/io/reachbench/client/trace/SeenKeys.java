package io.reachbench.client.trace;

import io.reachbench.api.Bytes;

/** The keys met so far, in 32 MB. From about three million on, a new key may push an old one out. */
final class SeenKeys {
    private static final int SLOTS = 1 << 22;
    private static final int MAX_PROBES = 64;

    private final long[] digests = new long[SLOTS];
    private boolean forgot;

    /** Returns true if the key is new, or was forgotten. */
    boolean add(Bytes key) {
        long digest = TracePrefix.digest(key) | Long.MIN_VALUE;
        int home = (int) digest & (SLOTS - 1);
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            int slot = (home + probe) & (SLOTS - 1);
            if (digests[slot] == digest) {
                return false;
            }
            if (digests[slot] == 0) {
                digests[slot] = digest;
                return true;
            }
        }
        forgot = true;
        digests[home] = digest;
        return true;
    }

    boolean forgot() {
        return forgot;
    }
}
