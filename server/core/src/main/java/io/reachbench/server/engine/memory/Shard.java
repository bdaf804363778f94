package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntPredicate;

/**
 * A hash table with linear probing. A slot holds 32 bits of the key's hash and the entry's address, so a lookup reads
 * one cache line of slots and then, nearly always, no entry but its own.
 */
final class Shard {
    private static final int PAGE_SLOTS = Pages.PAGE_BYTES / Long.BYTES;
    private static final byte[] EMPTY_PAGE = new byte[Pages.PAGE_BYTES];

    /** Guards the table and its entries' values, once the engine is shared. */
    final ReentrantLock lock = new ReentrantLock();

    private final PageBudget budget;
    private final Pages pages;
    private final EntryLayout entries;
    private int[] table = {};
    private int size;

    /** Entries that were removed while a snapshot showed them. Some have been put again since. */
    private int[] deferred = {};

    private int deferredCount;

    Shard(PageBudget budget, EntryLayout entries) {
        this.budget = budget;
        this.entries = entries;
        pages = budget.pages;
    }

    /** The key's entry, or NONE. */
    int find(int hash, Bytes key) {
        if (size == 0) {
            return NONE;
        }
        int mask = table.length * PAGE_SLOTS - 1;
        for (int index = hash & mask; ; index = (index + 1) & mask) {
            long slot = slot(table, index);
            if (slot == 0 || ((int) (slot >>> 32) == hash && entries.compare((int) slot, key) == 0)) {
                return (int) slot;
            }
        }
    }

    /** Makes sure that one more key fits, and returns false if there is no room for that. */
    boolean makeRoom(boolean exempt) {
        return size < table.length * (PAGE_SLOTS / 4 * 3) || resize(Math.max(1, table.length * 2), exempt);
    }

    private boolean resize(int pageCount, boolean exempt) {
        int[] resized = new int[pageCount];
        for (int i = 0; i < resized.length; i++) {
            resized[i] = budget.take(exempt);
            if (resized[i] == NONE) {
                release(resized, i);
                return false;
            }
        }
        for (int page : resized) {
            pages.buffer(page).put(Pages.offset(page), EMPTY_PAGE);
        }
        for (int index = 0; index < table.length * PAGE_SLOTS; index++) {
            long slot = slot(table, index);
            if (slot != 0) {
                place(resized, slot);
            }
        }
        release(table, table.length);
        table = resized;
        return true;
    }

    /** Adds a key that is not there, after {@link #makeRoom}. */
    void add(int hash, int entry) {
        place(table, ((long) hash << 32) | Integer.toUnsignedLong(entry));
        size++;
    }

    /** Takes out an entry that is there. Later slots move up, so that no search stops short at the gap. */
    void remove(int hash, int entry) {
        int mask = table.length * PAGE_SLOTS - 1;
        int gap = hash & mask;
        while ((int) slot(table, gap) != entry) {
            gap = (gap + 1) & mask;
        }
        for (int index = (gap + 1) & mask; slot(table, index) != 0; index = (index + 1) & mask) {
            long slot = slot(table, index);
            if (((index - (int) (slot >>> 32)) & mask) >= ((index - gap) & mask)) {
                setSlot(table, gap, slot);
                gap = index;
            }
        }
        setSlot(table, gap, 0);
        if (--size < table.length * (PAGE_SLOTS / 8) && table.length > 1) {
            // It frees more than it takes, so the limit need not hold meanwhile.
            resize(table.length / 2, true);
        }
    }

    /** Lists an entry for {@link #releaseDeferred}. */
    void defer(int entry) {
        if (deferredCount == deferred.length) {
            deferred = Arrays.copyOf(deferred, Math.max(16, 2 * deferredCount));
        }
        deferred[deferredCount++] = entry;
    }

    /** Offers each deferred entry, and forgets those that {@code release} takes. Returns whether it took any. */
    boolean releaseDeferred(IntPredicate release) {
        int kept = 0;
        for (int i = 0; i < deferredCount; i++) {
            if (!release.test(deferred[i])) {
                deferred[kept++] = deferred[i];
            }
        }
        boolean any = kept < deferredCount;
        deferredCount = kept;
        if (kept < deferred.length / 4) {
            deferred = Arrays.copyOf(deferred, kept);
        }
        return any;
    }

    private void place(int[] target, long slot) {
        int mask = target.length * PAGE_SLOTS - 1;
        int index = (int) (slot >>> 32) & mask;
        while (slot(target, index) != 0) {
            index = (index + 1) & mask;
        }
        setSlot(target, index, slot);
    }

    private void setSlot(int[] target, int index, long slot) {
        int page = target[index / PAGE_SLOTS];
        pages.buffer(page).putLong(position(page, index), slot);
    }

    private long slot(int[] source, int index) {
        int page = source[index / PAGE_SLOTS];
        return pages.buffer(page).getLong(position(page, index));
    }

    private static int position(int page, int index) {
        return Pages.offset(page) + (index & (PAGE_SLOTS - 1)) * Long.BYTES;
    }

    private void release(int[] unwanted, int count) {
        for (int i = 0; i < count; i++) {
            budget.release(unwanted[i]);
        }
    }
}
