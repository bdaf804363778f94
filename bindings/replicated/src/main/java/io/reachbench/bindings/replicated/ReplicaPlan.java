package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.bindings.hosting.BatchSession;
import io.reachbench.bindings.hosting.Front;
import io.reachbench.bindings.hosting.Host;
import io.reachbench.bindings.hosting.ServerRoles;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.cluster.ClusterPlan;
import io.reachbench.net.cluster.Replicas;
import io.reachbench.net.cluster.Site;
import io.reachbench.net.control.Token;
import io.reachbench.net.udp.UdpOptions;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Replicas that are processes, at the addresses of a cluster file. Each has one port number, for both UDP and TCP.
 *
 * @param links by the replica that uses them, and then by the one they lead to
 */
record ReplicaPlan(ReplicatedBinding binding, ReplicaSet system, List<Site> sites, List<List<Peer>> links)
        implements ClusterPlan, Replicas {
    static ReplicaPlan place(ReplicatedBinding binding, ReplicaSet system, Addresses addresses) {
        List<Site> sites = IntStream.range(0, system.design().replicas())
                .mapToObj(i -> new Site(Role.SERVER, i, true, addresses.next(Role.SERVER, i)))
                .toList();
        List<List<Peer>> links = sites.stream()
                .map(from -> sites.stream()
                        .map(to -> addresses.orElse(Replicas.linkName(from.index(), to.index()), to.address()))
                        .map(address -> new Peer(address, address))
                        .toList())
                .toList();
        return new ReplicaPlan(binding, system, sites, links);
    }

    @Override
    public Hosted host(List<Site> hosted, Token token, long fingerprint, Consumer<String> log) {
        return Host.start(system.settings(), token, host -> {
            Front front = Front.statusDesk(fingerprint);
            for (Replica replica : system.open(host, ServerRoles.addressesOf(hosted), log)) {
                replica.start(links.get(replica.index()), front, log);
            }
            return host;
        });
    }

    @Override
    public Deployment attach(Settings settings, Dataset dataset, Token token, Consumer<String> warnings) {
        BatchSession.check(settings);
        return binding.system(settings, dataset)
                .clients(new Host(UdpOptions.from(settings).with(token)), addresses(), List.of());
    }

    @Override
    public List<Site> leaders() {
        return new Leaders(system.design(), addresses())
                .ask().values().stream().map(sites::get).toList();
    }

    @Override
    public int groups() {
        return system.design().groups();
    }

    @Override
    public boolean claimsToLead(Site site) {
        return !new Leaders(system.design(), addresses())
                .ask(List.of(site.address()))
                .isEmpty();
    }

    private List<Long> addresses() {
        return sites.stream().map(Site::address).toList();
    }
}
