package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.List;

/**
 * The control plane's view of a match-action table. Actions are named in full or by a unique dotted suffix. Each
 * method throws {@link IllegalArgumentException}, and changes nothing, if its arguments do not fit the table.
 */
public interface Table {
    /**
     * Adds an entry, or replaces the one with the same key and priority. Refused if the table is full.
     *
     * @param priority among overlapping entries the <em>lowest</em> number wins, as in BMv2's own API; ignored unless
     *     the table has a ternary, optional or range key
     */
    void add(List<Match> key, String action, List<BigInteger> arguments, int priority);

    /** Removes an entry, and says whether it was there. */
    boolean remove(List<Match> key, int priority);

    /** Sets the action that runs on a miss. */
    void setDefault(String action, List<BigInteger> arguments);

    /** The table's keys, actions and size. */
    TableSpec spec();
}
