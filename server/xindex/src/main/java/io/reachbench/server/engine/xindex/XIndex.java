package io.reachbench.server.engine.xindex;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.server.engine.xindex.Cell.Outcome;
import io.reachbench.server.engine.xindex.Version.Kind;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/**
 * A concurrent learned index (Tang et al., "XIndex: A Scalable Learned Index for Multicore Data Storage", PPoPP 2020).
 * The {@link Root} predicts a key's {@link Group}, and the group predicts the position of its {@link Cell}.
 *
 * <p>Any number of threads may use it. Gets, puts and deletes are linearizable. Gets and scans take no lock and never
 * start again.
 */
final class XIndex {
    final Restructurings counts = new Restructurings();
    final Root root = new Root(counts);

    private final VersionedCells versioned;
    private final VersionClock clock;
    private final MemoryLimit.Account memory;
    private final Restructurer restructurer;
    private final Executor background;

    /** Held during background work, so that none outlasts {@link #close}. */
    private final Object backgroundLock = new Object();

    private volatile boolean changedSinceSweep;
    private volatile boolean hasNewDeadCells;
    private boolean settled = true;
    private boolean closed;

    /**
     * Someone must call {@link #sweep} now and then.
     *
     * @param filterHashes 0 for no Bloom filters
     * @param background compacts crowded groups. It may be late, or drop the task
     */
    XIndex(MemoryLimit.Account memory, int filterHashes, Executor background) {
        this.memory = memory;
        this.background = background;
        versioned = new VersionedCells(memory);
        clock = versioned.clock;
        restructurer = new Restructurer(root, counts, memory, filterHashes);
    }

    boolean get(Bytes key, Bytes value) {
        byte[] bytes = key.array();
        int length = key.length();
        Group group = root.groupOf(bytes, length);
        Cell cell = group.find(group.numberOf(bytes, length), bytes, length);
        byte[] entry = cell == null ? null : cell.read(Cell.LATEST, clock);
        if (entry == null) {
            return false;
        }
        value.set(entry, length, entry.length - length);
        return true;
    }

    /** Throws, and stores nothing, at the memory limit. Keys that start with a zero byte are exempt from it. */
    void put(Bytes key, Bytes value) {
        int length = key.length();
        byte[] entry = new byte[length + value.length()];
        System.arraycopy(key.array(), 0, entry, 0, length);
        System.arraycopy(value.array(), 0, entry, length, value.length());
        if (!store(entry, length)) {
            versioned.reclaim(this::noteDeadCell);
            dropDeadCells();
            if (!store(entry, length)) {
                throw memory.refusal();
            }
        }
    }

    private boolean store(byte[] entry, int keyLength) {
        boolean exempt = keyLength > 0 && entry[0] == 0;
        while (true) {
            Group group = root.groupOf(entry, keyLength);
            long number = group.numberOf(entry, keyLength);
            Cell cell = group.find(number, entry, keyLength);
            if (cell != null) {
                Outcome outcome = cell.write(entry, Kind.VALUE, exempt, versioned);
                if (outcome != Outcome.SEALED) {
                    return outcome == Outcome.DONE;
                }
                continue;
            }
            cell = Cell.holding(entry, keyLength);
            if (exempt) {
                memory.add(cell.bytes());
            } else if (!memory.take(cell.bytes(), true)) {
                return false;
            }
            if (insert(group, number, cell)) {
                return true;
            }
        }
    }

    /** Returns false, and the cell's memory, if the key must be looked up again. */
    private boolean insert(Group group, long number, Cell cell) {
        int buffered = group.insert(number, cell);
        if (buffered == Group.RETRY || buffered == Group.FULL) {
            memory.add(-cell.bytes());
            if (buffered == Group.FULL && restructurer.compact(group)) {
                counts.byWriters.increment();
            }
            return false;
        }
        cell.stampFirstVersion(versioned);
        noteChange();
        if (buffered == Restructurer.CROWDED + 1) {
            // The task names the group by its pivot, so that a long queue keeps no retired arrays alive.
            Cell pivot = group.low;
            background.execute(() -> compactIfCrowded(pivot));
        }
        return true;
    }

    /** Flags the key as deleted, and returns whether it was present. A later compaction frees its cell. */
    boolean delete(Bytes key) {
        byte[] bytes = Arrays.copyOf(key.array(), key.length());
        Group group = root.groupOf(bytes, bytes.length);
        Cell cell = group.find(group.numberOf(bytes, bytes.length), bytes, bytes.length);
        // If it has been sealed since, then the key was absent at that instant.
        if (cell == null || cell.write(bytes, Kind.TOMBSTONE, true, versioned) != Outcome.DONE) {
            return false;
        }
        if (cell.isDead()) {
            noteDeadCell(cell);
        }
        return true;
    }

    /** Frees at once what the next sweeps would, so that a put is not refused for the room of deleted keys. */
    private void dropDeadCells() {
        synchronized (backgroundLock) {
            if (hasNewDeadCells) {
                hasNewDeadCells = false;
                restructurer.sweep(true);
            }
        }
    }

    private void noteDeadCell(Cell cell) {
        boolean noted;
        do {
            noted = root.groupOf(cell.key(), cell.keyLength()).noteDeadCell();
        } while (!noted);
        if (!hasNewDeadCells) {
            hasNewDeadCells = true;
        }
        noteChange();
    }

    private void noteChange() {
        // Reading first keeps the cache line shared between writers.
        if (!changedSinceSweep) {
            changedSinceSweep = true;
        }
    }

    /** Returns a time for {@link #scan}, which stays valid until {@link #closeSnapshot}. */
    long openSnapshot() {
        return clock.open();
    }

    void closeSnapshot(long time) {
        clock.close(time);
    }

    /** Visits the entries as of a snapshot's {@code time}. With {@link Cell#LATEST}, each is as the scan finds it. */
    void scan(Bytes from, long time, Engine.Visitor visitor) {
        Bytes key = new Bytes();
        Bytes value = new Bytes();
        Predicate<Cell> copier = cell -> {
            byte[] entry = cell.read(time, clock);
            int length = cell.keyLength();
            return entry == null
                    || visitor.visit(key.set(entry, 0, length), value.set(entry, length, entry.length - length));
        };
        byte[] start = from.array();
        int length = from.length();
        while (true) {
            Group group = root.groupOf(start, length);
            if (!group.scan(start, length, copier) || group.high == null) {
                return;
            }
            start = group.high.key();
            length = group.high.keyLength();
        }
    }

    private void compactIfCrowded(Cell pivot) {
        synchronized (backgroundLock) {
            Group group = root.groupOf(pivot.key(), pivot.keyLength());
            if (!closed && group.buffered() > Restructurer.CROWDED) {
                restructurer.compact(group);
            }
        }
    }

    /** One round of background work. Returns false if the index is settled, and there is no need for another. */
    boolean sweep() {
        synchronized (backgroundLock) {
            if (closed) {
                return false;
            }
            versioned.reclaim(this::noteDeadCell);
            boolean quiet = !changedSinceSweep;
            if (!quiet || !settled) {
                changedSinceSweep = false;
                settled = !restructurer.sweep(quiet) && quiet;
            }
            return !settled;
        }
    }

    /** Gives its memory back to the limit. Call it once, when no thread uses the index. */
    void close() {
        synchronized (backgroundLock) {
            closed = true;
            memory.close();
        }
    }
}
