package io.reachbench.protocol.control;

import io.reachbench.protocol.Blob;
import java.util.List;

/** What the controller asks of a switch. Any P4 target offers these. Numbers are unsigned and big-endian. */
public sealed interface TableChange {
    /** One field of an entry's key: exact if {@code high} is empty, and otherwise a range. */
    record Field(Blob low, Blob high) {}

    /** Empties every table and zeroes every register. */
    record Clear() implements TableChange {}

    /** Adds an entry. The switch keeps a non-empty {@code cookie} with it, for a later controller to read back. */
    record Add(String table, List<Field> key, String action, List<Blob> arguments, Blob cookie)
            implements TableChange {}

    record Remove(String table, List<Field> key) implements TableChange {}

    record SetDefault(String table, String action, List<Blob> arguments) implements TableChange {}

    /** Sends the clones of a mirror session out of the port that the switch is attached by. */
    record Mirror(int session) implements TableChange {}

    /** Gives lanes to the client at an address, or with address 0 to nobody. The P4 program does not see this. */
    record AssignLanes(int first, int count, long owner) implements TableChange {}
}
