package io.reachbench.p4.runtime;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** An index in which an entry takes the lowest free row, and keeps it. The entry's number is one less. */
abstract sealed class NumberedIndex extends Index permits IntervalIndex, MaskIndex {
    /** The oldest first. */
    final Map<Rule, Integer> entries = new LinkedHashMap<>();

    final BitSet usedRows = new BitSet();
    private int lowestFree = 1;

    NumberedIndex(int rowWords) {
        super(rowWords, 2);
    }

    abstract void added(Rule rule, int row);

    abstract void removed(Rule rule);

    @Override
    final int get(Rule rule) {
        return entries.getOrDefault(rule, 0);
    }

    @Override
    final int add(Rule rule) {
        int row = usedRows.nextClearBit(lowestFree);
        usedRows.set(row);
        lowestFree = row + 1;
        if ((row + 1) * stride > rows.length) {
            rows = Arrays.copyOf(rows, 2 * rows.length);
        }
        Arrays.fill(rows, row * stride, (row + 1) * stride, 0);
        entries.put(rule, row);
        added(rule, row);
        return row;
    }

    @Override
    final void remove(Rule rule) {
        int row = requireNonNull(entries.remove(rule));
        usedRows.clear(row);
        lowestFree = Math.min(lowestFree, row);
        removed(rule);
    }

    @Override
    final int size() {
        return entries.size();
    }
}
