package io.reachbench.net.udp;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * The datagrams that wait for a flush, in groups of one destination and one size, which is what GSO can send as a
 * train. Their bytes lie in the order they came, and each group is a chain through them. An empty group therefore costs
 * no memory, and adding costs the same with one destination as with hundreds.
 */
final class Outbox {
    static final int MAX_BYTES = 1 << 20;
    static final int MAX_DATAGRAMS = 8192;
    static final int MAX_GROUPS = 512;

    private static final int SLOT_BITS = 10;
    private static final int LENGTH_BITS = 16;

    private byte[] bytes = new byte[4096];
    private int byteCount;

    private int[] offsetOf = new int[64];
    private int[] nextInGroup = new int[64];
    private int datagramCount;

    private final Group[] groups = new Group[MAX_GROUPS];
    private int groupCount;

    /** A hash table of indexes into {@link #groups}, plus one. */
    private final short[] table = new short[1 << SLOT_BITS];

    /** Datagrams of one size for one address. */
    static final class Group {
        private long key;
        private int slot;
        private int first;
        private int last;
        private int count;

        long destination() {
            return key >>> LENGTH_BITS;
        }

        int datagramBytes() {
            return (int) (key & ((1 << LENGTH_BITS) - 1));
        }

        int count() {
            return count;
        }
    }

    boolean isEmpty() {
        return datagramCount == 0;
    }

    boolean hasRoomFor(int length) {
        return byteCount + length <= MAX_BYTES && datagramCount < MAX_DATAGRAMS && groupCount < MAX_GROUPS;
    }

    /** Needs {@link #hasRoomFor}. */
    void add(long to, byte[] data, int offset, int length) {
        if (byteCount + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, bytes.length * 2);
        }
        if (datagramCount == offsetOf.length) {
            offsetOf = Arrays.copyOf(offsetOf, datagramCount * 2);
            nextInGroup = Arrays.copyOf(nextInGroup, datagramCount * 2);
        }
        System.arraycopy(data, offset, bytes, byteCount, length);
        int datagram = datagramCount++;
        offsetOf[datagram] = byteCount;
        byteCount += length;

        Group group = groupFor(to << LENGTH_BITS | length);
        if (group.count++ == 0) {
            group.first = datagram;
        } else {
            nextInGroup[group.last] = datagram;
        }
        group.last = datagram;
    }

    private Group groupFor(long key) {
        // Fibonacci hashing spreads neighbouring ports over the table.
        int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
        for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
            Group group = groups[table[slot] - 1];
            if (group.key == key) {
                return group;
            }
        }
        if (groups[groupCount] == null) {
            groups[groupCount] = new Group();
        }
        Group group = groups[groupCount++];
        table[slot] = (short) groupCount;
        group.key = key;
        group.slot = slot;
        group.count = 0;
        return group;
    }

    int datagramCount() {
        return datagramCount;
    }

    int byteCount() {
        return byteCount;
    }

    int groupCount() {
        return groupCount;
    }

    /** Groups are numbered in the order of their first datagrams. */
    Group group(int index) {
        return groups[index];
    }

    /** Appends the group's datagrams to {@code target}, end to end and in order. */
    void copy(Group group, ByteBuf target) {
        int length = group.datagramBytes();
        if (groupCount == 1) {
            target.writeBytes(bytes, 0, byteCount);
            return;
        }
        for (int left = group.count, datagram = group.first; left > 0; left--, datagram = nextInGroup[datagram]) {
            target.writeBytes(bytes, offsetOf[datagram], length);
        }
    }

    void clear() {
        for (int i = 0; i < groupCount; i++) {
            table[groups[i].slot] = 0;
        }
        groupCount = 0;
        datagramCount = 0;
        byteCount = 0;
    }
}
