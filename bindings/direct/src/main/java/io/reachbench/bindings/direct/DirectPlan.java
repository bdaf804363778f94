package io.reachbench.bindings.direct;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.BatchSession;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.ServerRoles;
import io.reachbench.runtime.threads.ServerStorage;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Servers that are processes, at the addresses of a cluster file. */
record DirectPlan(ServerStorage storage, List<Site> sites) implements ClusterPlan {
    static DirectPlan place(ServerStorage storage, Addresses addresses) {
        return new DirectPlan(
                storage,
                IntStream.range(0, storage.servers())
                        .mapToObj(i -> new Site(Role.SERVER, i, true, addresses.next(Role.SERVER, i)))
                        .toList());
    }

    @Override
    public Hosted host(List<Site> hosted, Token token, long fingerprint, Consumer<String> log) {
        return Host.start(storage.settings(), token, host -> {
            new ServerRoles(storage, host, DirectBinding.cores(storage), ServerRoles.addressesOf(hosted))
                    .start(
                            DirectBinding.server(storage.settings()),
                            NodeDecorator.statusDesk(fingerprint).checkingClients());
            return host;
        });
    }

    @Override
    public Deployment attach(Settings settings, Dataset dataset, Token token, Consumer<String> warnings) {
        BatchSession.check(settings);
        return DirectBinding.clients(
                new ServerStorage(settings, dataset),
                new Host(UdpOptions.from(settings).with(token)),
                sites.stream().map(Site::address).toList(),
                List.of());
    }
}
