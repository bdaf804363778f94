package io.reachbench.net.cluster;

import java.util.List;

/** A {@link ClusterPlan} whose sites each hold all the data, and serve while a majority of them is up. */
public interface Replicas {
    /** The site that leads each group of keys, in the groups' order. One without a leader just now is left out. */
    List<Site> leaders();

    /**
     * The cluster file's property that gives the {@code HOST:PORT} at which one replica reaches another, by TCP and by
     * UDP. Unset, that is the other's own address.
     */
    static String linkProperty(int from, int to) {
        return "address." + linkName(from, to);
    }

    static String linkName(int from, int to) {
        return "link." + from + "." + to;
    }
}
