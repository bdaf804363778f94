package io.reachbench.p4.runtime;

/** The entries of one table. A result is the words that a hit leaves in memory: an action and its arguments. */
sealed interface Index permits HashIndex, RuleIndex {
    /** On a hit, copies the entry's result into memory. */
    boolean lookup(long[] memory, int keyAddress, int resultAddress);

    boolean contains(Rule rule);

    void put(Rule rule, long[] result);

    boolean remove(Rule rule);

    int size();
}
