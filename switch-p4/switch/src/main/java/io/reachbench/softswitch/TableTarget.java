package io.reachbench.softswitch;

import io.reachbench.protocol.control.TableChange;

/** Something that runs a P4 program and whose tables can be changed. */
public interface TableTarget {
    /** Applies a change, or throws {@link IllegalArgumentException} if the program has no such table or action. */
    void apply(TableChange change);
}
