package io.reachbench.server.memory;

import static io.reachbench.server.memory.Entries.LEFT;
import static io.reachbench.server.memory.Entries.RIGHT;
import static io.reachbench.server.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The entries in key order, as a treap (Seidel and Aragon, 1996) whose links lie in the entries, so that a scan needs
 * no memory and works in a full engine. A new entry only joins a list, which the next scan sorts in: a workload without
 * scans never pays for the order. Thread-safe.
 */
final class KeyOrder {
    private final Pages pages;
    private final Entries entries;
    private final AtomicInteger unsorted = new AtomicInteger(NONE);
    private final Bytes newKey = new Bytes();
    private int root = NONE;

    KeyOrder(Pages pages, Entries entries) {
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

    /** Fills {@code found} with the first entries from {@code from} on, and returns how many there are. */
    synchronized int list(Bytes from, int[] found) {
        for (int entry = unsorted.getAndSet(NONE); entry != NONE; ) {
            int next = pages.getInt(entry, LEFT);
            pages.putInt(entry, LEFT, NONE);
            pages.putInt(entry, RIGHT, NONE);
            entries.readKey(entry, newKey);
            root = insert(root, entry);
            entry = next;
        }
        return collect(root, from, false, found, 0);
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
        long mixed = entry * Store.GOLDEN_RATIO;
        return (mixed ^ (mixed >>> 32)) * Store.GOLDEN_RATIO;
    }
}
