package io.reachbench.server.engine.xindex;

import io.reachbench.server.engine.xindex.Version.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One key's record. A group's old and new arrays share their cells, so an update during a compaction shows in both.
 * Writers lock the cell, and readers do not: an entry (the key and then the value, in one array) never changes.
 */
final class Cell {
    enum Outcome {
        DONE,
        /** There was nothing to delete. */
        ABSENT,
        /** The cell is leaving the index, and the key needs a new one. */
        SEALED,
        NO_ROOM
    }

    /** The time of a read that wants the newest version. */
    static final long LATEST = Long.MAX_VALUE;

    private final int keyLength;

    /** A bare entry while all readers would see the same, which saves them a cache miss. Otherwise a version. */
    private volatile Object state;

    /** Whether {@link VersionedCells} has this cell on its list. */
    private boolean listed;

    private Cell(int keyLength, Object state) {
        this.keyLength = keyLength;
        this.state = state;
    }

    /** A cell for a new key. Charge {@link #bytes} for it, publish it, and then call {@link #stampFirstVersion}. */
    static Cell holding(byte[] entry, int keyLength) {
        return new Cell(keyLength, new Version(entry, Kind.VALUE, Version.UNSTAMPED, null));
    }

    /** A key alone, to mark where a group starts. */
    static Cell pivot(byte[] key, int length) {
        return new Cell(length, Arrays.copyOf(key, length));
    }

    /** An array that starts with the key. */
    byte[] key() {
        Object current = state;
        return current instanceof byte[] entry ? entry : ((Version) current).entry;
    }

    int keyLength() {
        return keyLength;
    }

    int compareTo(byte[] key, int length) {
        return Arrays.compareUnsigned(key(), 0, keyLength, key, 0, length);
    }

    int compareTo(Cell other) {
        return compareTo(other.key(), other.keyLength);
    }

    /** How many leading bytes this key shares with a different one. */
    int commonPrefix(Cell other) {
        return Arrays.mismatch(key(), 0, keyLength, other.key(), 0, other.keyLength);
    }

    boolean isSealed() {
        return state instanceof Version version && version.kind == Kind.SEALED;
    }

    /** The entry as of {@code time}, or null if the key was absent. */
    byte @Nullable [] read(long time, VersionClock clock) {
        Object current = state;
        if (current instanceof byte[] entry) {
            return entry;
        }
        Version version = (Version) current;
        while (version != null && version.stamp(clock) > time) {
            version = version.older;
        }
        return version != null && version.kind == Kind.VALUE ? version.entry : null;
    }

    /** Stores a value or a tombstone. If {@code exempt}, it does so whatever the memory limit. */
    synchronized Outcome write(byte[] entry, Kind kind, boolean exempt, VersionedCells versioned) {
        Version current = state instanceof Version version
                ? version
                : new Version((byte[]) state, Kind.VALUE, VersionClock.BEGINNING, null);
        if (current.kind == Kind.SEALED) {
            return Outcome.SEALED;
        }
        long stamp = current.stamp(versioned.clock);
        if (kind == Kind.TOMBSTONE && current.kind == Kind.TOMBSTONE) {
            return Outcome.ABSENT;
        }
        long growth = MemoryLimit.of(entry) - MemoryLimit.of(current.entry);
        boolean keepsCurrent = versioned.clock.state().hasSnapshotIn(stamp, LATEST);
        long needed =
                exempt ? 0 : keepsCurrent ? MemoryLimit.of(entry) + 2 * MemoryLimit.VERSION_BYTES : Math.max(0, growth);
        if (!versioned.memory.take(needed, growth > 0)) {
            return Outcome.NO_ROOM;
        }
        long charged = bytes() + needed;
        state = new Version(entry, kind, Version.UNSTAMPED, current);
        prune(charged, versioned);
        return Outcome.DONE;
    }

    /** Stamps a new cell. */
    synchronized void stampFirstVersion(VersionedCells versioned) {
        prune(bytes(), versioned);
    }

    /** Prunes a cell that {@link VersionedCells} has taken off its list. Returns true if it must go back on. */
    synchronized boolean review(VersionedCells versioned) {
        listed = prune(bytes(), versioned);
        return listed;
    }

    /** Drops the versions that no snapshot sees. Returns true if more can go when a snapshot closes. */
    private boolean prune(long charged, VersionedCells versioned) {
        if (!(state instanceof Version newest) || newest.kind == Kind.SEALED) {
            return false;
        }
        long stamp = newest.stamp(versioned.clock);
        // Read after stamping: a snapshot that is not yet in this state will see the newest version.
        VersionClock.State snapshots = versioned.clock.state();
        Version kept = newest;
        for (Version version = newest.older; version != null; version = version.older) {
            if (snapshots.hasSnapshotIn(version.stamp(versioned.clock), kept.stamp(versioned.clock))) {
                kept.older = version;
                kept = version;
            }
        }
        kept.older = null;
        boolean held = newest.kind == Kind.VALUE
                ? snapshots.hasSnapshotIn(VersionClock.BEGINNING, stamp)
                : newest.older != null;
        if (held && !listed) {
            listed = true;
            versioned.list(this);
        } else if (!held && newest.kind == Kind.VALUE) {
            state = newest.entry;
        }
        versioned.memory.add(bytes() - charged);
        return held;
    }

    /** Whether it is a tombstone behind which no snapshot sees a value. */
    boolean isDead() {
        return state instanceof Version version && version.kind == Kind.TOMBSTONE && version.older == null;
    }

    /** Seals the cell if it is dead. Dropping it unsealed would lose a put that had already found it. */
    synchronized boolean seal(MemoryLimit.Account memory) {
        if (!isDead()) {
            return false;
        }
        memory.add(-bytes());
        state = new Version(key(), Kind.SEALED, VersionClock.BEGINNING, null);
        return true;
    }

    /** What the cell is charged. */
    long bytes() {
        Object current = state;
        if (current instanceof byte[] entry) {
            return MemoryLimit.KEY_BYTES + MemoryLimit.of(entry);
        }
        long bytes = MemoryLimit.KEY_BYTES;
        for (Version version = (Version) current; version != null; version = version.older) {
            bytes += MemoryLimit.VERSION_BYTES + MemoryLimit.of(version.entry);
        }
        return bytes;
    }
}
