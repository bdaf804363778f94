package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.EntryLayout.LEFT;
import static io.reachbench.server.engine.memory.EntryLayout.RIGHT;
import static io.reachbench.server.engine.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The entries in key order, as a treap (Seidel and Aragon, 1996) whose links lie in the entries, so that a scan needs
 * no memory and works in a full engine. A new entry only joins a list, which the next scan sorts in: a workload without
 * scans never pays for the order. A removal must find its entry there too, so it moves the list to one with links in
 * both directions. Thread-safe.
 */
final class KeyOrder {
    /** The next entries of one scan. Their keys are copies, because another thread may free an entry. */
    static final class Listing {
        final int[] entries;
        final Bytes[] keys;
        int count;

        /** What {@link #removals} was. While it stays so, all these entries are there. */
        long removals;

        Listing(int capacity) {
            entries = new int[capacity];
            keys = new Bytes[capacity];
            Arrays.setAll(keys, i -> new Bytes());
        }
    }

    private final Pages pages;
    private final EntryLayout entries;
    private final AtomicInteger unsorted = new AtomicInteger(NONE);
    private final Bytes newKey = new Bytes();
    private int root = NONE;

    /** Unsorted too. LEFT is the next, and RIGHT the previous. */
    private int waiting = NONE;

    private volatile long removals;

    KeyOrder(Pages pages, EntryLayout entries) {
        this.pages = pages;
        this.entries = entries;
    }

    void add(int entry) {
        int next;
        do {
            next = unsorted.get();
            pages.putInt(entry, LEFT, next);
        } while (!unsorted.compareAndSet(next, entry));
    }

    /** Takes out the entry, whose key is {@code key}. */
    synchronized void remove(int entry, Bytes key) {
        removals++;
        int parent = NONE;
        int side = LEFT;
        int tree = root;
        while (tree != NONE && tree != entry) {
            parent = tree;
            side = entries.compare(tree, key) > 0 ? LEFT : RIGHT;
            tree = pages.getInt(tree, side);
        }
        if (tree == NONE) {
            removeUnsorted(entry);
            return;
        }
        int rest = join(pages.getInt(entry, LEFT), pages.getInt(entry, RIGHT));
        if (parent == NONE) {
            root = rest;
        } else {
            pages.putInt(parent, side, rest);
        }
    }

    long removals() {
        return removals;
    }

    private void removeUnsorted(int entry) {
        for (int moved = unsorted.getAndSet(NONE); moved != NONE; ) {
            int next = pages.getInt(moved, LEFT);
            link(moved, waiting);
            link(NONE, moved);
            moved = next;
        }
        link(pages.getInt(entry, RIGHT), pages.getInt(entry, LEFT));
    }

    /** Makes neighbours of two waiting entries. NONE stands for either end. */
    private void link(int previous, int next) {
        if (previous == NONE) {
            waiting = next;
        } else {
            pages.putInt(previous, LEFT, next);
        }
        if (next != NONE) {
            pages.putInt(next, RIGHT, previous);
        }
    }

    /** Makes one tree of two, the first of which has the smaller keys. */
    private int join(int low, int high) {
        if (low == NONE || high == NONE) {
            return low == NONE ? high : low;
        }
        if (priority(low) >= priority(high)) {
            pages.putInt(low, RIGHT, join(pages.getInt(low, RIGHT), high));
            return low;
        }
        pages.putInt(high, LEFT, join(low, pages.getInt(high, LEFT)));
        return high;
    }

    /** Fills {@code listing} with the first entries from {@code from} on. */
    synchronized void list(Bytes from, Listing listing) {
        sortIn(waiting);
        waiting = NONE;
        sortIn(unsorted.getAndSet(NONE));
        listing.removals = removals;
        listing.count = collect(root, from, false, listing.entries, 0);
        for (int i = 0; i < listing.count; i++) {
            entries.readKey(listing.entries[i], listing.keys[i]);
        }
    }

    private void sortIn(int first) {
        for (int entry = first; entry != NONE; ) {
            int next = pages.getInt(entry, LEFT);
            pages.putInt(entry, LEFT, NONE);
            pages.putInt(entry, RIGHT, NONE);
            entries.readKey(entry, newKey);
            root = insert(root, entry);
            entry = next;
        }
    }

    /** Returns the root of the tree with {@code entry} in it. */
    private int insert(int tree, int entry) {
        if (tree == NONE) {
            return entry;
        }
        int side = entries.compare(tree, newKey) > 0 ? LEFT : RIGHT;
        int child = insert(pages.getInt(tree, side), entry);
        if (child != entry || priority(entry) < priority(tree)) {
            pages.putInt(tree, side, child);
            return tree;
        }
        int otherSide = LEFT + RIGHT - side;
        pages.putInt(tree, side, pages.getInt(entry, otherSide));
        pages.putInt(entry, otherSide, tree);
        return entry;
    }

    private int collect(int tree, Bytes from, boolean allFollow, int[] found, int before) {
        if (tree == NONE || before == found.length) {
            return before;
        }
        boolean follows = allFollow || entries.compare(tree, from) >= 0;
        int count = follows ? collect(pages.getInt(tree, LEFT), from, allFollow, found, before) : before;
        if (follows && count < found.length) {
            found[count++] = tree;
        }
        return collect(pages.getInt(tree, RIGHT), from, follows, found, count);
    }

    private static long priority(int entry) {
        long mixed = entry * MemoryStore.GOLDEN_RATIO;
        return (mixed ^ (mixed >>> 32)) * MemoryStore.GOLDEN_RATIO;
    }
}
