package io.reachbench.p4.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * An exact table whose entries need no numbers: linear probing, at most half full. Slot n is row n + 1, with the key at
 * its end. A byte of each key's hash is kept apart, and eight are compared at once. So a miss seldom reads a row, and a
 * hit reads one.
 */
public final class HashIndex extends Index {
    private static final VarHandle EIGHT_TAGS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private final int keyWords;
    private int slotBits = 3;
    /** Zero for a free slot, and otherwise with the high bit set. The first eight are repeated at the end. */
    private byte[] tags = new byte[(1 << slotBits) + Long.BYTES];

    private int size;

    HashIndex(int rowWords, int keyWords) {
        super(rowWords, 1 + (1 << 3));
        this.keyWords = keyWords;
    }

    /** For a key of one word. */
    int find(long key) {
        long hash = mix(0, key);
        for (int at = home(hash); ; at = wrap(at + Long.BYTES)) {
            long eight = (long) EIGHT_TAGS.get(tags, at);
            for (long candidates = candidates(eight, hash); candidates != 0; candidates &= candidates - 1) {
                int row = row(at, candidates);
                if (rows[(row + 1) * stride - 1] == key) {
                    return row;
                }
            }
            if ((~eight & HIGH_BITS) != 0) {
                return 0;
            }
        }
    }

    /** For a key of two words. */
    int find(long low, long high) {
        long hash = mix(mix(0, low), high);
        for (int at = home(hash); ; at = wrap(at + Long.BYTES)) {
            long eight = (long) EIGHT_TAGS.get(tags, at);
            for (long candidates = candidates(eight, hash); candidates != 0; candidates &= candidates - 1) {
                int row = row(at, candidates);
                if (rows[(row + 1) * stride - 2] == low && rows[(row + 1) * stride - 1] == high) {
                    return row;
                }
            }
            if ((~eight & HIGH_BITS) != 0) {
                return 0;
            }
        }
    }

    /** The high bit of each byte that has this hash's tag, and perhaps of a few other slots that are in use. */
    private long candidates(long eight, long hash) {
        long differences = eight ^ (tag(hash) * LOW_BITS);
        return (differences - LOW_BITS) & ~differences & HIGH_BITS;
    }

    private int row(int at, long candidates) {
        return 1 + wrap(at + (Long.numberOfTrailingZeros(candidates) >>> 3));
    }

    @Override
    int find(long[] memory, int address) {
        int slot = probe(memory, address);
        return tags[slot] == 0 ? 0 : slot + 1;
    }

    @Override
    int get(Rule rule) {
        return find(rule.value, 0);
    }

    @Override
    int add(Rule rule) {
        if (2 * ++size > 1 << slotBits) {
            grow();
        }
        return insert(rule.value, 0);
    }

    private int insert(long[] key, int from) {
        int slot = probe(key, from);
        setTag(slot, tag(hash(key, from, keyWords)));
        System.arraycopy(key, from, rows, keyAt(slot), keyWords);
        return slot + 1;
    }

    private void grow() {
        long[] oldRows = rows;
        byte[] oldTags = tags;
        tags = new byte[(1 << ++slotBits) + Long.BYTES];
        rows = new long[(1 + (1 << slotBits)) * stride];
        System.arraycopy(oldRows, 0, rows, 0, stride);
        for (int slot = 0; slot < oldTags.length - Long.BYTES; slot++) {
            if (oldTags[slot] != 0) {
                System.arraycopy(oldRows, (slot + 1) * stride, rows, insert(oldRows, keyAt(slot)) * stride, stride);
            }
        }
    }

    /** Moves later entries back into the hole, since tombstones would slow a table that churns. */
    @Override
    void remove(Rule rule) {
        int hole = probe(rule.value, 0);
        for (int next = wrap(hole + 1); tags[next] != 0; next = wrap(next + 1)) {
            if (wrap(next - home(hash(rows, keyAt(next), keyWords))) >= wrap(next - hole)) {
                System.arraycopy(rows, (next + 1) * stride, rows, (hole + 1) * stride, stride);
                setTag(hole, tags[next]);
                hole = next;
            }
        }
        setTag(hole, 0);
        size--;
    }

    @Override
    int size() {
        return size;
    }

    private void setTag(int slot, int tag) {
        tags[slot] = (byte) tag;
        if (slot < Long.BYTES) {
            tags[(1 << slotBits) + slot] = (byte) tag;
        }
    }

    /** The slot that holds the key, or the free one where it would go. */
    private int probe(long[] key, int from) {
        int at = home(hash(key, from, keyWords));
        while (tags[at] != 0 && !Arrays.equals(rows, keyAt(at), keyAt(at) + keyWords, key, from, from + keyWords)) {
            at = wrap(at + 1);
        }
        return at;
    }

    private int keyAt(int slot) {
        return (slot + 2) * stride - keyWords;
    }

    private int wrap(int slot) {
        return slot & ((1 << slotBits) - 1);
    }

    private int home(long hash) {
        return (int) (hash >>> -slotBits);
    }

    private int tag(long hash) {
        return ((int) (hash >>> (-slotBits - 7)) & 0x7f) | 0x80;
    }

    /** Its top bits are the best. */
    static long hash(long[] key, int from, int words) {
        long hash = 0;
        for (int i = 0; i < words; i++) {
            hash = mix(hash, key[from + i]);
        }
        return hash;
    }

    private static long mix(long hash, long word) {
        return (Long.rotateLeft(hash, 32) ^ word) * GOLDEN_RATIO;
    }
}
