package io.reachbench.bindings.rack;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A rack whose roles are processes, at the addresses of a cluster file. */
record RackPlan(Rack rack, RackAddresses cluster) implements ClusterPlan {
    static RackPlan place(Rack rack, Addresses addresses) {
        long dataPlane = addresses.next(CountedRole.SWITCH, CountedRole.SWITCH);
        long management = addresses.next(CountedRole.SWITCH, "management");
        long controller = addresses.next(CountedRole.CONTROLLER, CountedRole.CONTROLLER);
        List<Long> servers = IntStream.range(0, rack.servers())
                .mapToObj(server -> addresses.next(Role.SERVER, server))
                .toList();
        return new RackPlan(rack, new RackAddresses(dataPlane, management, controller, servers));
    }

    static CoreMap cores(Rack rack) {
        return CoreMap.of(rack.settings(), 1, rack.servers());
    }

    @Override
    public List<Site> sites() {
        List<Site> sites = new ArrayList<>();
        cluster.servers().forEach(address -> sites.add(new Site(Role.SERVER, sites.size(), true, address)));
        sites.add(new Site(CountedRole.SWITCH, 0, false, cluster.management()));
        sites.add(new Site(CountedRole.CONTROLLER, 0, false, cluster.controller()));
        return sites;
    }

    @Override
    public Hosted host(List<Site> sites, Token token, long fingerprint, Consumer<String> log) {
        return HostedRoles.start(this, sites, token, fingerprint, log);
    }

    @Override
    public Deployment attach(Settings settings, Dataset dataset, Token token, Consumer<String> warnings) {
        Rack client = new Rack(rack.binding(), rack.caches(), settings, dataset);
        client.warnIfNothingIsCached(warnings);
        if (!client.controllerPlan(true)
                .preload()
                .equals(rack.controllerPlan(true).preload())) {
            warnings.accept("The cache was preloaded for the cluster file's workload, whose hottest keys are not this"
                    + " one's. Put the workload's properties in the cluster file, or set cache.preload=false there.");
        }
        return new AttachedRack(client, cluster, token, warnings);
    }

    @Override
    public boolean writesBack() {
        return true;
    }

    @Override
    public List<AbsentClient> replayClientRecords(Token token, Consumer<String> log) {
        try (Host host = new Host(UdpOptions.from(rack.settings()).with(token))) {
            return deadClients(host).replay(log);
        }
    }

    @Override
    public void discardClientRecords(Token token, List<AbsentClient> clients) {
        try (Host host = new Host(UdpOptions.from(rack.settings()).with(token))) {
            deadClients(host).discard(clients);
        }
    }

    private DeadClients deadClients(Host host) {
        return new DeadClients(rack, host, cluster.controller(), rack.recordFiles(cluster.controller()));
    }

    @Override
    public void readSnapshot(Token token, SnapshotSink sink, BooleanSupplier stop) {
        Settings settings = rack.settings().with(UdpOptions.PIN.name(), "off");
        Rack reader = new Rack(rack.binding(), rack.caches(), settings, new StoredNames());
        try (Host host = new Host(UdpOptions.from(settings).with(token));
                RackSession session = new RackSession(reader, host, cluster, null, 0, 1)) {
            session.readSnapshot(sink, stop);
        }
    }

    /** No workload: a client with it sees each field under the name that is stored. */
    private static final class StoredNames implements Dataset {
        @Override
        public String table() {
            return "";
        }

        @Override
        public List<String> fieldNames() {
            return List.of("");
        }

        @Override
        public int minFieldBytes() {
            return 0;
        }

        @Override
        public List<byte[]> hottestKeys(int limit) {
            return List.of();
        }

        @Override
        public List<byte[]> sampleKeys() {
            return List.of();
        }
    }
}
