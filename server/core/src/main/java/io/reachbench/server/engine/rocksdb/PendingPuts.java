package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.Bytes;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The puts and removals that wait for a commit. A get sees them without anything being written, which matters because
 * under skew most bursts read a key that they also wrote. Keys are indexed only when a get asks.
 *
 * <p>They go to RocksDB in key order, and each key once. Most of a put's cost is its search of the memtable, and a
 * search that follows its neighbour's finds much of its path in the CPU's cache.
 */
final class PendingPuts {
    static final int MAX_PUTS = 512;
    static final int MAX_BYTES = 512 << 10;

    private static final int HEAD_BYTES = 6;
    private static final int SLOTS = 2 * MAX_PUTS;

    private final Bytes bytes = new Bytes();
    private final Bytes noValue = new Bytes();
    private final CRC32C hash = new CRC32C();

    /** Put {@code i} has its key from {@code starts[2i]} and its value from {@code starts[2i + 1]}. */
    private final int[] starts = new int[2 * MAX_PUTS + 1];

    private final boolean[] isRemoval = new boolean[MAX_PUTS];

    /** A hash table of each key's last put, plus one. */
    private final short[] table = new short[SLOTS];

    private int count;
    private int indexed;
    private final long[] order = new long[MAX_PUTS];

    /** Takes puts as ranges of one array. */
    interface Sink {
        void put(byte[] bytes, int keyFrom, int valueFrom, int end);

        void remove(byte[] bytes, int keyFrom, int end);
    }

    /** What waits for a key. */
    enum Found {
        NOTHING,
        PUT,
        REMOVAL
    }

    /** Returns false, and adds nothing, if there is no room. */
    boolean add(Bytes key, Bytes value) {
        if (count == MAX_PUTS || key.length() + value.length() > MAX_BYTES - bytes.length()) {
            return false;
        }
        starts[2 * count + 1] = bytes.append(key).length();
        starts[2 * count + 2] = bytes.append(value).length();
        isRemoval[count++] = false;
        return true;
    }

    /** As {@link #add}. */
    boolean addRemoval(Bytes key) {
        if (!add(key, noValue)) {
            return false;
        }
        isRemoval[count - 1] = true;
        return true;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /**
     * Hands the puts over and forgets them. They are sorted by the first bytes in which keys differ, and then by age, so the
     * last put of a key always comes last.
     */
    void drainTo(Sink sink) {
        byte[] all = bytes.array();
        int shared = sharedKeyBytes();
        for (int put = 0; put < count; put++) {
            long head = 0;
            for (int i = 0, at = starts[2 * put] + shared; i < HEAD_BYTES; i++, at++) {
                head = head << Byte.SIZE | (at < starts[2 * put + 1] ? all[at] & 0xff : 0);
            }
            order[put] = head * MAX_PUTS + put;
        }
        Arrays.sort(order, 0, count);
        for (int i = 0; i < count; i++) {
            int put = (int) (order[i] % MAX_PUTS);
            if (i + 1 < count && sameKey(put, (int) (order[i + 1] % MAX_PUTS))) {
                continue;
            }
            if (isRemoval[put]) {
                sink.remove(all, starts[2 * put], starts[2 * put + 1]);
            } else {
                sink.put(all, starts[2 * put], starts[2 * put + 1], starts[2 * put + 2]);
            }
        }
        clear();
    }

    /** How long a beginning all the keys have in common. */
    private int sharedKeyBytes() {
        byte[] all = bytes.array();
        int shared = starts[1];
        for (int put = 1; put < count; put++) {
            int differs = Arrays.mismatch(all, 0, shared, all, starts[2 * put], starts[2 * put + 1]);
            shared = differs < 0 ? shared : differs;
        }
        return shared;
    }

    private boolean sameKey(int put, int other) {
        byte[] all = bytes.array();
        return Arrays.equals(all, starts[2 * put], starts[2 * put + 1], all, starts[2 * other], starts[2 * other + 1]);
    }

    /** Fills {@code value} if a put waits. */
    Found get(Bytes key, Bytes value) {
        if (count == 0) {
            return Found.NOTHING;
        }
        for (; indexed < count; indexed++) {
            table[slotOf(bytes.array(), starts[2 * indexed], starts[2 * indexed + 1])] = (short) (indexed + 1);
        }
        int put = table[slotOf(key.array(), 0, key.length())] - 1;
        if (put < 0) {
            return Found.NOTHING;
        }
        if (isRemoval[put]) {
            return Found.REMOVAL;
        }
        value.set(bytes.array(), starts[2 * put + 1], starts[2 * put + 2] - starts[2 * put + 1]);
        return Found.PUT;
    }

    /** The slot that holds the key, or else the free one where it belongs. */
    private int slotOf(byte[] key, int from, int to) {
        hash.reset();
        hash.update(key, from, to - from);
        for (int slot = (int) hash.getValue() & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
            int put = table[slot] - 1;
            if (put < 0 || Arrays.equals(bytes.array(), starts[2 * put], starts[2 * put + 1], key, from, to)) {
                return slot;
            }
        }
    }

    private void clear() {
        if (indexed > 0) {
            Arrays.fill(table, (short) 0);
        }
        bytes.clear();
        count = 0;
        indexed = 0;
    }
}
