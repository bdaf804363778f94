package io.reachbench.p4.runtime;

/** Holds a table's rows, in one array, and finds the row of an entry. Row 0 is the default action, and means "none". */
public abstract sealed class Index permits HashIndex, NumberedIndex {
    final int stride;
    /** Generated code reads this. */
    long[] rows;

    Index(int rowWords, int initialRows) {
        stride = rowWords;
        rows = new long[initialRows * rowWords];
    }

    /** The entry that matches a packed key in memory. */
    abstract int find(long[] memory, int address);

    /** The entry that has just this rule. */
    abstract int get(Rule rule);

    /** Adds a rule that is not there, and returns its row. */
    abstract int add(Rule rule);

    /** Removes a rule that is there. */
    abstract void remove(Rule rule);

    abstract int size();
}
