package io.reachbench.runtime.cluster;

import java.util.List;
import java.util.Optional;

/** A {@link ClusterPlan} whose sites each hold all the data, and serve while a majority of them is up. */
public interface Replicas {
    /** The site that leads each group of keys, in the groups' order. One without a leader just now is left out. */
    List<Site> leaders();

    /** How many groups of keys there are. */
    int groups();

    /** Whether this site says that it leads a group. One that is cut off may, although another has taken over. */
    boolean claimsToLead(Site site);

    /**
     * The cluster file's property that gives the {@code HOST:PORT} at which one replica reaches another, by TCP and by
     * UDP. Unset, that is the other's own address.
     */
    static String linkProperty(int from, int to) {
        return "address." + linkName(from, to);
    }

    /** The plan as replicas, if it has more than one. */
    static Optional<Replicas> of(ClusterPlan plan) {
        return plan instanceof Replicas replicas && plan.sites().size() > 1 ? Optional.of(replicas) : Optional.empty();
    }

    static String linkName(int from, int to) {
        return "link." + from + "." + to;
    }
}
