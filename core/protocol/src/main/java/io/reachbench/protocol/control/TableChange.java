package io.reachbench.protocol.control;

import io.reachbench.protocol.Blob;
import java.util.List;

/** What the controller asks of a switch. Any P4 target offers these. Numbers are unsigned and big-endian. */
public sealed interface TableChange {
    /** One field of an entry's key: exact if {@code high} is empty, and otherwise a range. */
    record Field(Blob low, Blob high) {}

    /** Empties every table and zeroes every register. */
    @Tag(1)
    record Clear() implements TableChange {}

    /** Adds an entry. The switch keeps a non-empty {@code cookie} with it, for a later controller to read back. */
    @Tag(2)
    record Add(String table, List<Field> key, String action, List<Blob> arguments, Blob cookie)
            implements TableChange {}

    @Tag(3)
    record Remove(String table, List<Field> key) implements TableChange {}

    @Tag(4)
    record SetDefault(String table, String action, List<Blob> arguments) implements TableChange {}

    /** Sends the clones of a mirror session out of the port that the switch is attached by. */
    @Tag(5)
    record Mirror(int session) implements TableChange {}

    /** Has a multicast group make a copy for each port, whose replica id is its place in the list. */
    @Tag(7)
    record Multicast(int group, List<Integer> ports) implements TableChange {}

    /** Gives lanes to the client at an address, or with address 0 to nobody. The P4 program does not see this. */
    @Tag(6)
    record AssignLanes(int first, int count, long owner) implements TableChange {}
}
