package io.reachbench.bindings.direct;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.bindings.hosting.BatchSession;
import io.reachbench.bindings.hosting.Front;
import io.reachbench.bindings.hosting.Host;
import io.reachbench.bindings.hosting.ServerRoles;
import io.reachbench.bindings.hosting.Storage;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.cluster.ClusterPlan;
import io.reachbench.net.cluster.Site;
import io.reachbench.net.control.Token;
import io.reachbench.net.udp.UdpOptions;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Servers that are processes, at the addresses of a cluster file. */
record DirectPlan(Storage storage, List<Site> sites) implements ClusterPlan {
    static DirectPlan place(Storage storage, Addresses addresses) {
        return new DirectPlan(
                storage,
                IntStream.range(0, storage.servers())
                        .mapToObj(i -> new Site(Role.SERVER, i, true, addresses.next(Role.SERVER, i)))
                        .toList());
    }

    @Override
    public Hosted host(List<Site> hosted, Token token, long fingerprint, Consumer<String> log) {
        return Host.start(storage.settings(), token, host -> {
            new ServerRoles(storage, host, Direct.cores(storage), ServerRoles.addressesOf(hosted))
                    .start(
                            Direct.server(storage.settings()),
                            Front.statusDesk(fingerprint).checkingClients());
            return host;
        });
    }

    @Override
    public Deployment attach(Settings settings, Dataset dataset, Token token, Consumer<String> warnings) {
        BatchSession.check(settings);
        return Direct.clients(
                new Storage(settings, dataset),
                new Host(UdpOptions.from(settings).with(token)),
                sites.stream().map(Site::address).toList(),
                List.of());
    }
}
