package io.reachbench.server.engine.xindex;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One value of a key, or its deletion, in a list from newest to oldest.
 *
 * <p>A version is published first and stamped afterwards, by whoever needs the stamp first. Stamped first, it could
 * appear in a snapshot that had already read past it, unless that snapshot waited for writers. The idea is credited to
 * Wei et al.'s constant-time snapshots (PPoPP 2021). This was written without the paper, and may differ from it.
 */
final class Version {
    enum Kind {
        VALUE,
        TOMBSTONE,
        /** A tombstone that is being dropped from the index, and so may not be overwritten. */
        SEALED
    }

    static final long UNSTAMPED = -1;

    private static final AtomicLongFieldUpdater<Version> STAMP =
            AtomicLongFieldUpdater.newUpdater(Version.class, "stamp");

    /** The key, and then the value. */
    final byte[] entry;

    final Kind kind;
    volatile @Nullable Version older;
    private volatile long stamp;

    Version(byte[] entry, Kind kind, long stamp, @Nullable Version older) {
        this.entry = entry;
        this.kind = kind;
        this.stamp = stamp;
        this.older = older;
    }

    long stamp(VersionClock clock) {
        if (stamp == UNSTAMPED) {
            STAMP.compareAndSet(this, UNSTAMPED, clock.now());
        }
        return stamp;
    }
}
