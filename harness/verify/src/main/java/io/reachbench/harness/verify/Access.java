package io.reachbench.harness.verify;

/**
 * What one operation did to one key, in terms of {@link Values}' states. It took effect at some position between {@code
 * begin} and {@code end}, or, if it is an {@link Effect#UNKNOWN_WRITE}, at any after {@code begin} or not at all.
 *
 * @param state what a read saw, or the bits that a write set
 * @param kept the bits that a write left as they were
 * @param label who did what, for the report
 */
record Access(Effect effect, long state, long kept, long begin, long end, String label) {
    enum Effect {
        READ,
        WRITE,
        UNKNOWN_WRITE
    }

    /** The end of an access that nothing in the history has to follow. */
    static final long OPEN = Long.MAX_VALUE;

    static Access read(long state, long begin, long end, String label) {
        return new Access(Effect.READ, state, 0, begin, end, label);
    }

    long applyTo(long before) {
        return (before & kept) | state;
    }
}
