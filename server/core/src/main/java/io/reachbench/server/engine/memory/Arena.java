package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.Pages.NONE;

import java.util.BitSet;

/**
 * The space of entries, which are cut one after another from a page and never move. A freed one leaves a hole for the
 * next of its size, and a page that has only holes goes back. A page's tag counts its entries. Thread-safe.
 *
 * <p>Holes are never joined, so cutting them up would leave ever smaller ones. That is done only when no page is to be
 * had.
 */
final class Arena {
    // The fields of a hole. They fit one unit.
    private static final int PREVIOUS = 0;
    private static final int NEXT = 4;
    private static final int UNITS = 8;

    private final PageBudget budget;
    private final Pages pages;

    /** By size in units, the first of a list of holes. */
    private final int[] holes = new int[Pages.PAGE_UNITS + 1];

    private final BitSet sizesWithHoles = new BitSet(holes.length);

    /** What is left of the page, or the hole, that is being cut. */
    private int unused = NONE;

    private int unusedUnits;

    Arena(PageBudget budget) {
        this.budget = budget;
        pages = budget.pages;
    }

    /** Returns the address of so many units, or NONE if there is no room. */
    synchronized int allocate(int units, boolean exempt) {
        int address = holes[units];
        if (address != NONE) {
            unlink(address);
        } else if (units <= unusedUnits || findUnused(units, exempt)) {
            address = unused;
            unused += units;
            unusedUnits -= units;
        } else {
            return NONE;
        }
        int page = Pages.pageOf(address);
        pages.tag(page, pages.tag(page) + 1);
        return address;
    }

    synchronized void free(int address, int units) {
        addHole(address, units);
        int page = Pages.pageOf(address);
        pages.tag(page, pages.tag(page) - 1);
        if (pages.tag(page) > 0) {
            return;
        }
        if (Pages.pageOf(unused) == page) {
            replaceUnused(NONE, 0);
        }
        for (int at = 0; at < Pages.PAGE_UNITS; at += pages.getInt(page + at, UNITS)) {
            unlink(page + at);
        }
        budget.release(page);
    }

    private boolean findUnused(int units, boolean exempt) {
        int page = budget.take(exempt);
        if (page != NONE) {
            pages.tag(page, 0);
            replaceUnused(page, Pages.PAGE_UNITS);
            return true;
        }
        int size = sizesWithHoles.nextSetBit(units);
        if (size < 0) {
            return false;
        }
        int hole = holes[size];
        unlink(hole);
        replaceUnused(hole, size);
        return true;
    }

    private void replaceUnused(int address, int units) {
        if (unusedUnits > 0) {
            addHole(unused, unusedUnits);
        }
        unused = address;
        unusedUnits = units;
    }

    private void addHole(int hole, int units) {
        int next = holes[units];
        pages.putInt(hole, PREVIOUS, NONE);
        pages.putInt(hole, NEXT, next);
        pages.putInt(hole, UNITS, units);
        if (next != NONE) {
            pages.putInt(next, PREVIOUS, hole);
        }
        holes[units] = hole;
        sizesWithHoles.set(units);
    }

    private void unlink(int hole) {
        int previous = pages.getInt(hole, PREVIOUS);
        int next = pages.getInt(hole, NEXT);
        if (next != NONE) {
            pages.putInt(next, PREVIOUS, previous);
        }
        if (previous != NONE) {
            pages.putInt(previous, NEXT, next);
        } else {
            int units = pages.getInt(hole, UNITS);
            holes[units] = next;
            sizesWithHoles.set(units, next != NONE);
        }
    }
}
