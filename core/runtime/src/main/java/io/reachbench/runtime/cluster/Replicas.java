package io.reachbench.runtime.cluster;

import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.Replication;
import java.util.List;

/** A cluster's sites that each hold all the data, and serve while a majority of them is up. */
public record Replicas(Replication replication, AddressBook addresses, List<Site> sites) {

    /** The site that leads each group of keys, in the groups' order. One without a leader just now is left out. */
    public List<Site> leaders() {
        return replication.leaders(addresses, sites.stream().map(Site::index).toList()).values().stream()
                .map(sites::get)
                .toList();
    }

    /** Whether this site says that it leads a group. One that is cut off may, although another has taken over. */
    public boolean claimsToLead(Site site) {
        return !replication.leaders(addresses, List.of(site.index())).isEmpty();
    }
}
