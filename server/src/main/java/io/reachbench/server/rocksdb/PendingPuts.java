package io.reachbench.server.rocksdb;

import io.reachbench.api.Bytes;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A copy of the puts that wait in the write batch, so that a get can see them without the batch being written. Under
 * skew most bursts read a key that they also wrote. Keys are indexed only when a get asks, so pure writes pay one copy.
 */
final class PendingPuts {
    static final int MAX_PUTS = 512;
    static final int MAX_BYTES = 512 << 10;

    private static final int SLOTS = 2 * MAX_PUTS;

    private final Bytes bytes = new Bytes();
    private final CRC32C hash = new CRC32C();

    /** Put {@code i} has its key from {@code starts[2i]} and its value from {@code starts[2i + 1]}. */
    private final int[] starts = new int[2 * MAX_PUTS + 1];

    /** A hash table of each key's last put, plus one. */
    private final short[] table = new short[SLOTS];

    private int count;
    private int indexed;
    private boolean overflowed;

    void add(Bytes key, Bytes value) {
        overflowed |= count == MAX_PUTS || key.length() + value.length() > MAX_BYTES - bytes.length();
        if (!overflowed) {
            starts[2 * count + 1] = bytes.append(key).length();
            starts[2 * count + 2] = bytes.append(value).length();
            count++;
        }
    }

    boolean isEmpty() {
        return count == 0 && !overflowed;
    }

    /** Whether some puts did not fit, so that {@link #get} cannot be trusted. */
    boolean hasOverflowed() {
        return overflowed;
    }

    boolean get(Bytes key, Bytes value) {
        if (count == 0) {
            return false;
        }
        for (; indexed < count; indexed++) {
            table[slotOf(bytes.array(), starts[2 * indexed], starts[2 * indexed + 1])] = (short) (indexed + 1);
        }
        int put = table[slotOf(key.array(), 0, key.length())] - 1;
        if (put < 0) {
            return false;
        }
        value.set(bytes.array(), starts[2 * put + 1], starts[2 * put + 2] - starts[2 * put + 1]);
        return true;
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

    void clear() {
        if (indexed > 0) {
            Arrays.fill(table, (short) 0);
        }
        bytes.clear();
        count = 0;
        indexed = 0;
        overflowed = false;
    }
}
