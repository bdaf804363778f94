package io.reachbench.p4.runtime;

/**
 * An exact table: linear probing in one array, at most half full, so that a lookup usually touches one cache line.
 * A slot is a word that is non-zero when it is in use, the key, and the result.
 */
final class HashIndex implements Index {
    private static final int INITIAL_SLOTS = 4;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private final int keyWords;
    private final int resultWords;
    private final int stride;
    private long[] slots;
    private int slotMask = INITIAL_SLOTS - 1;
    private int size;

    HashIndex(int keyWords, int resultWords) {
        this.keyWords = keyWords;
        this.resultWords = resultWords;
        stride = 1 + keyWords + resultWords;
        slots = new long[INITIAL_SLOTS * stride];
    }

    @Override
    public boolean lookup(long[] memory, int keyAddress, int resultAddress) {
        int at = probe(memory, keyAddress) * stride;
        if (slots[at] == 0) {
            return false;
        }
        for (int i = 0; i < resultWords; i++) {
            memory[resultAddress + i] = slots[at + 1 + keyWords + i];
        }
        return true;
    }

    @Override
    public boolean contains(Rule rule) {
        return slots[probe(rule.low, 0) * stride] != 0;
    }

    @Override
    public void put(Rule rule, long[] result) {
        if (!contains(rule) && 2 * ++size > slotMask + 1) {
            grow();
        }
        int at = probe(rule.low, 0) * stride;
        slots[at] = 1;
        System.arraycopy(rule.low, 0, slots, at + 1, keyWords);
        System.arraycopy(result, 0, slots, at + 1 + keyWords, resultWords);
    }

    /** Moves later entries back into the hole, since tombstones would slow a table that churns. */
    @Override
    public boolean remove(Rule rule) {
        int hole = probe(rule.low, 0);
        if (slots[hole * stride] == 0) {
            return false;
        }
        for (int next = (hole + 1) & slotMask; slots[next * stride] != 0; next = (next + 1) & slotMask) {
            if (((next - home(slots, next * stride + 1)) & slotMask) >= ((next - hole) & slotMask)) {
                System.arraycopy(slots, next * stride, slots, hole * stride, stride);
                hole = next;
            }
        }
        slots[hole * stride] = 0;
        size--;
        return true;
    }

    @Override
    public int size() {
        return size;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        slotMask = 2 * slotMask + 1;
        for (int at = 0; at < old.length; at += stride) {
            if (old[at] != 0) {
                System.arraycopy(old, at, slots, probe(old, at + 1) * stride, stride);
            }
        }
    }

    /** The slot that holds the key, or the free one where it would go. */
    private int probe(long[] key, int from) {
        int slot = home(key, from);
        while (slots[slot * stride] != 0 && !holds(slot * stride + 1, key, from)) {
            slot = (slot + 1) & slotMask;
        }
        return slot;
    }

    private boolean holds(int at, long[] key, int from) {
        for (int i = 0; i < keyWords; i++) {
            if (slots[at + i] != key[from + i]) {
                return false;
            }
        }
        return true;
    }

    private int home(long[] key, int from) {
        long hash = 0;
        for (int i = 0; i < keyWords; i++) {
            hash = (hash ^ key[from + i]) * GOLDEN_RATIO;
            hash ^= hash >>> 32;
        }
        return (int) ((hash * GOLDEN_RATIO) >>> 32) & slotMask;
    }
}
