package io.reachbench.runtime.topology;

import java.util.List;
import java.util.SortedMap;

/** Servers that each hold all the data, in groups of keys that each elect a leader. */
public interface Replication {
    int groups();

    /** By group, the server among {@code asked} that says that it leads, in the highest term in which any does. */
    SortedMap<Integer, Integer> leaders(AddressBook addresses, List<Integer> asked);

    /** The name of the address at which one replica reaches another, by TCP and UDP, if that is not the other's own. */
    static String link(int from, int to) {
        return "link." + from + "." + to;
    }
}
