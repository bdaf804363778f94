package io.reachbench.server.engine.memory;

import java.util.BitSet;

/** The pages that one engine holds. Thread-safe. */
final class PageBudget {
    final Pages pages;

    private final BitSet held = new BitSet();
    private volatile long bytes;

    PageBudget(Pages pages) {
        this.pages = pages;
    }

    /** A page's position among all pages. */
    static int number(int page) {
        return Integer.divideUnsigned(page, Pages.PAGE_UNITS);
    }

    /** As {@link Pages#take}. */
    synchronized int take(boolean exempt) {
        int page = pages.take(exempt);
        if (page != Pages.NONE) {
            held.set(number(page));
            bytes += Pages.PAGE_BYTES;
        }
        return page;
    }

    synchronized void release(int page) {
        held.clear(number(page));
        bytes -= Pages.PAGE_BYTES;
        pages.release(page);
    }

    /** What it holds, or held when it closed. */
    long bytes() {
        return bytes;
    }

    synchronized void close() {
        held.stream().forEach(number -> pages.release(number * Pages.PAGE_UNITS));
        held.clear();
    }
}
