package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Replicas;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.BatchSession;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.ServerRoles;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Replicas that are processes, at the addresses of a cluster file. Each has one port number, for both UDP and TCP.
 *
 * @param links by the replica that uses them, and then by the one they lead to
 */
record ReplicaPlan(ReplicatedBinding binding, ReplicaSet system, List<Site> sites, List<List<PeerAddress>> links)
        implements ClusterPlan, Replicas {
    static ReplicaPlan place(ReplicatedBinding binding, ReplicaSet system, Addresses addresses) {
        List<Site> sites = IntStream.range(0, system.design().replicas())
                .mapToObj(i -> new Site(Role.SERVER, i, true, addresses.next(Role.SERVER, i)))
                .toList();
        List<List<PeerAddress>> links = sites.stream()
                .map(from -> sites.stream()
                        .map(to -> addresses.orElse(Replicas.linkName(from.index(), to.index()), to.address()))
                        .map(address -> new PeerAddress(address, address))
                        .toList())
                .toList();
        return new ReplicaPlan(binding, system, sites, links);
    }

    @Override
    public Hosted host(List<Site> hosted, Token token, long fingerprint, Consumer<String> log) {
        return Host.start(system.settings(), token, host -> {
            NodeDecorator front = NodeDecorator.statusDesk(fingerprint);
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
        return new LeaderQuery(system.design(), addresses())
                .ask().values().stream().map(sites::get).toList();
    }

    @Override
    public int groups() {
        return system.design().groups();
    }

    @Override
    public boolean claimsToLead(Site site) {
        return !new LeaderQuery(system.design(), addresses())
                .ask(List.of(site.address()))
                .isEmpty();
    }

    private List<Long> addresses() {
        return sites.stream().map(Site::address).toList();
    }
}
