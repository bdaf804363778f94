package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.Pages.NONE;

import java.util.BitSet;

/**
 * Byte strings of any length, as linked blocks of one size. Any free block fits any string, and a page whose blocks are
 * all free goes back. A page's tag has a bit for each free block. Whoever holds a chain guards its content.
 */
final class Chains {
    private static final int BLOCK_BYTES = Pages.PAGE_BYTES / Long.SIZE;
    private static final int BLOCK_UNITS = BLOCK_BYTES / Pages.UNIT_BYTES;
    private static final int NEXT = 0;
    private static final int CONTENT = 4;
    private static final int CONTENT_BYTES = BLOCK_BYTES - CONTENT;
    private static final long ALL_FREE = -1;

    private final PageBudget budget;
    private final Pages pages;
    private final BitSet partlyFree = new BitSet();
    private int current = NONE;

    Chains(PageBudget budget) {
        this.budget = budget;
        pages = budget.pages;
    }

    static int blocksFor(int bytes) {
        return (bytes + CONTENT_BYTES - 1) / CONTENT_BYTES;
    }

    /** Puts at least one new block before {@code chain}. Returns the result, or NONE if not all of them fit. */
    synchronized int lengthen(int chain, int blocks, boolean exempt) {
        int first = NONE;
        int last = NONE;
        for (int taken = 0; taken < blocks; taken++) {
            int block = takeBlock(exempt);
            if (block == NONE) {
                shorten(first, taken);
                return NONE;
            }
            pages.putInt(block, NEXT, chain);
            if (last == NONE) {
                first = block;
            } else {
                pages.putInt(last, NEXT, block);
            }
            last = block;
        }
        return first;
    }

    /** Frees the first blocks of {@code chain}, and returns the rest. */
    synchronized int shorten(int chain, int blocks) {
        int block = chain;
        for (int i = 0; i < blocks; i++) {
            int next = pages.getInt(block, NEXT);
            int page = Pages.pageOf(block);
            long free = pages.tag(page) | (1L << ((block - page) / BLOCK_UNITS));
            pages.tag(page, free);
            partlyFree.set(PageBudget.number(page), free != ALL_FREE);
            if (free == ALL_FREE) {
                current = current == page ? NONE : current;
                budget.release(page);
            }
            block = next;
        }
        return block;
    }

    void read(int chain, byte[] target, int from, int to) {
        for (int at = from, block = chain; at < to; at += CONTENT_BYTES, block = pages.getInt(block, NEXT)) {
            pages.buffer(block).get(Pages.offset(block) + CONTENT, target, at, Math.min(CONTENT_BYTES, to - at));
        }
    }

    void write(int chain, byte[] source, int from, int to) {
        for (int at = from, block = chain; at < to; at += CONTENT_BYTES, block = pages.getInt(block, NEXT)) {
            pages.buffer(block).put(Pages.offset(block) + CONTENT, source, at, Math.min(CONTENT_BYTES, to - at));
        }
    }

    private int takeBlock(boolean exempt) {
        if (current == NONE && !partlyFree.isEmpty()) {
            current = (partlyFree.length() - 1) * Pages.PAGE_UNITS;
        } else if (current == NONE) {
            current = budget.take(exempt);
            if (current == NONE) {
                return NONE;
            }
            pages.tag(current, ALL_FREE);
            partlyFree.set(PageBudget.number(current));
        }
        long free = pages.tag(current);
        int block = current + Long.numberOfTrailingZeros(free) * BLOCK_UNITS;
        pages.tag(current, free & (free - 1));
        if (Long.bitCount(free) == 1) {
            partlyFree.clear(PageBudget.number(current));
            current = NONE;
        }
        return block;
    }
}
