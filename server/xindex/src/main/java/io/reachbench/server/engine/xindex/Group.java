package io.reachbench.server.engine.xindex;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One range of keys: a learned array, and a buffer of the keys that came later. Inserts lock the group. Restructuring
 * replaces it with new groups, and leaves it intact for the readers that are still in it.
 */
final class Group {
    /** A buffer takes no more than this. The writer that finds it full restructures the group, or waits for that. */
    static final int MAX_BUFFERED = 512;

    /** What {@link #insert} returns if the caller must look the key up again. */
    static final int RETRY = -1;

    /** What it returns if the buffer is full. */
    static final int FULL = -2;

    /** The least key of the range. */
    final Cell low;

    /** The next group's {@link #low}, or null in the last. */
    final @Nullable Cell high;

    final LearnedArray array;

    /** Held while the group is restructured. Take it before the group's own lock, and from left to right. */
    final Object restructuring = new Object();

    /** Their joint size when merging this group with the one before it last proved a bad fit. */
    int sizeOfRefusedMerge = -1;

    private final Projection projection;
    private volatile Buffer buffer = Buffer.EMPTY;
    private volatile int deadCells;
    private volatile boolean retired;

    /** What a restructuring starts from. Keys that arrive later are its temporary buffer. */
    record Frozen(Group group, Buffer buffer, int deadCells) {}

    Group(Cell low, @Nullable Cell high, LearnedArray array) {
        this.low = low;
        this.high = high;
        this.array = array;
        projection = array.keys.projection;
    }

    long numberOf(byte[] key, int length) {
        return projection.of(key, length);
    }

    /** The key's cell. It may hold a tombstone, but was not sealed when it was found. */
    @Nullable
    Cell find(long number, byte[] key, int length) {
        Cell cell = array.find(number, key, length);
        if (cell != null && !cell.isSealed()) {
            return cell;
        }
        Buffer buffered = buffer;
        int rank = buffered.search(number, key, length);
        return rank < 0 || buffered.cell(rank).isSealed() ? null : buffered.cell(rank);
    }

    /** Visits the cells from that key on, in order. Returns false if {@code visitor} did. */
    boolean scan(byte[] from, int length, Predicate<Cell> visitor) {
        Keys keys = array.keys;
        Buffer buffered = buffer;
        long number = numberOf(from, length);
        int index = ceiling(array.search(number, from, length));
        int rank = ceiling(buffered.search(number, from, length));
        while (index < keys.size() || rank < buffered.size()) {
            boolean inArray = rank == buffered.size() || (index < keys.size() && keys.precedes(index, buffered, rank));
            if (!visitor.test(inArray ? keys.cells[index++] : buffered.cell(rank++))) {
                return false;
            }
        }
        return true;
    }

    private static int ceiling(int found) {
        return found < 0 ? -found - 1 : found;
    }

    /** Adds a key that {@link #find} missed. Returns the buffer's new size, {@link #RETRY} or {@link #FULL}. */
    synchronized int insert(long number, Cell cell) {
        if (retired) {
            return RETRY;
        }
        Buffer before = buffer;
        int found = before.search(number, cell.key(), cell.keyLength());
        if (found >= 0 && !before.cell(found).isSealed()) {
            return RETRY;
        }
        if (before.arrivals() >= MAX_BUFFERED) {
            return FULL;
        }
        buffer = before.with(found, number, cell);
        return before.arrivals() + 1;
    }

    /** Notes that a cell can be dropped. Returns false if the group is retired, and its successor must be told. */
    synchronized boolean noteDeadCell() {
        deadCells = deadCells + 1;
        return !retired;
    }

    int buffered() {
        return buffer.arrivals();
    }

    /** How much a compaction would merge or drop: buffered keys and dead cells. */
    int backlog() {
        return buffered() + deadCells;
    }

    boolean isRetired() {
        return retired;
    }

    synchronized Frozen freeze() {
        return new Frozen(this, buffer, deadCells);
    }

    /**
     * Hands what came after {@code frozen} to successors that are not yet published, and takes no more. Hold the lock
     * until they are.
     */
    synchronized void retire(Frozen frozen, Group[] successors) {
        Buffer last = buffer;
        for (int i = frozen.buffer().arrivals(); i < last.arrivals(); i++) {
            Cell cell = last.arrival(i);
            Group successor = covering(successors, cell.key(), cell.keyLength());
            long number = successor.projection.of(cell);
            Buffer before = successor.buffer;
            successor.buffer = before.with(before.search(number, cell.key(), cell.keyLength()), number, cell);
        }
        for (Group successor : successors) {
            // Which of them has the dead cells is not known, and a needless compaction does no harm.
            int inherited = successor.deadCells + deadCells - frozen.deadCells();
            successor.deadCells = inherited;
        }
        retired = true;
    }

    /** The one of these consecutive groups whose range has the key. */
    static Group covering(Group[] groups, byte[] key, int length) {
        int low = 0;
        int high = groups.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (groups[middle].low.compareTo(key, length) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return groups[low];
    }
}
