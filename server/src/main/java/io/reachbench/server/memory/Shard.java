package io.reachbench.server.memory;

import static io.reachbench.server.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A hash table with linear probing. A slot holds 32 bits of the key's hash and the entry's address, so a lookup reads
 * one cache line of slots and then, nearly always, no entry but its own.
 */
final class Shard {
    private static final int PAGE_SLOTS = Pages.PAGE_BYTES / Long.BYTES;
    private static final byte[] EMPTY_PAGE = new byte[Pages.PAGE_BYTES];

    /** Guards the table and its entries' values, once the engine is shared. */
    final ReentrantLock lock = new ReentrantLock();

    private final Account account;
    private final Pages pages;
    private final Entries entries;
    private int[] table = {};
    private int size;

    Shard(Account account, Entries entries) {
        this.account = account;
        this.entries = entries;
        pages = account.pages;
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
        if (size < table.length * (PAGE_SLOTS / 4 * 3)) {
            return true;
        }
        int[] larger = new int[Math.max(1, table.length * 2)];
        for (int i = 0; i < larger.length; i++) {
            larger[i] = account.take(exempt);
            if (larger[i] == NONE) {
                release(larger, i);
                return false;
            }
        }
        for (int page : larger) {
            pages.buffer(page).put(Pages.offset(page), EMPTY_PAGE);
        }
        for (int index = 0; index < table.length * PAGE_SLOTS; index++) {
            long slot = slot(table, index);
            if (slot != 0) {
                place(larger, slot);
            }
        }
        release(table, table.length);
        table = larger;
        return true;
    }

    /** Adds a key that is not there, after {@link #makeRoom}. */
    void add(int hash, int entry) {
        place(table, ((long) hash << 32) | Integer.toUnsignedLong(entry));
        size++;
    }

    private void place(int[] target, long slot) {
        int mask = target.length * PAGE_SLOTS - 1;
        int index = (int) (slot >>> 32) & mask;
        while (slot(target, index) != 0) {
            index = (index + 1) & mask;
        }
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
            account.give(unwanted[i]);
        }
    }
}
