package io.reachbench.runtime.cluster;

import io.reachbench.net.Address;

/**
 * One role of a cluster, and the address at which it answers for its status.
 *
 * @param kind also the name of the command that runs it
 * @param numbered whether a cluster can have several of its kind
 */
public record Site(String kind, int index, boolean numbered, long address) {
    /** As in {@code switch} or {@code server 3}. */
    public String name() {
        return numbered ? kind + " " + index : kind;
    }

    @Override
    public String toString() {
        return name() + " at " + Address.text(address);
    }
}
