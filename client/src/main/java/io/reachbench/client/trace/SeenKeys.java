package io.reachbench.client.trace;

/** Finds the records that a load must insert, in 32 MB. From about three million keys on, a new one may push an old one out. */
final class SeenKeys {
    private static final int SLOTS = 1 << 22;
    private static final int MAX_PROBES = 64;

    /** A digest's low bit says that the key has only been written, and only in the warm-up. */
    private final long[] digests = new long[SLOTS];

    private boolean forgot;

    /**
     * Notes a request, and says whether it found a record that no earlier one had made. A run may start after the warm-up,
     * so for a later request, a write within it has made none.
     */
    boolean needsLoading(TraceReader request, boolean inWarmup) {
        if (request.missed()) {
            return false;
        }
        long digest = (TracePrefix.digest(request.key()) | Long.MIN_VALUE) & ~1L;
        int slot = slotOf(digest);
        boolean isNew = (digests[slot] & ~1L) != digest;
        if (!isNew && (inWarmup || digests[slot] == digest)) {
            return false;
        }
        digests[slot] = inWarmup && !request.found() ? digest | 1 : digest;
        return request.found();
    }

    private int slotOf(long digest) {
        int home = (int) (digest >>> 1) & (SLOTS - 1);
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            int slot = (home + probe) & (SLOTS - 1);
            if (digests[slot] == 0 || (digests[slot] & ~1L) == digest) {
                return slot;
            }
        }
        forgot = true;
        return home;
    }

    boolean forgot() {
        return forgot;
    }
}
