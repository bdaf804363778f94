package io.reachbench.runtime.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Settings;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.threads.DeadClients;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.HostCpuDemand;
import io.reachbench.runtime.threads.ThreadRuntime;
import io.reachbench.runtime.threads.UdpSession;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.PlainDataset;
import io.reachbench.runtime.topology.Replication;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A topology at the addresses of a cluster file. Every process of the cluster works out the same plan. */
public final class ClusterPlan {
    private final TopologyBinding binding;
    private final Topology topology;
    private final AddressBook addresses;
    private final List<Site> sites = new ArrayList<>();

    /** Takes every address from {@code ports}. It starts nothing. */
    public ClusterPlan(TopologyBinding binding, Settings settings, Dataset dataset, Addresses ports) {
        this.binding = binding;
        topology = binding.topology(settings, dataset);
        topology.roles().forEach(role -> role.requireSupported(RuntimeKind.PROCESSES));
        Map<String, Long> byName = new HashMap<>();
        // Numbered roles come last, so that the others' ports do not depend on how many servers there are.
        topology.kinds().stream()
                .sorted(Comparator.comparing(RoleKind::numbered))
                .forEach(kind -> {
                    for (int index : kind.indexes()) {
                        kind.portsOf(index).forEach(port -> byName.put(port, ports.next(port, kind.name(), index)));
                    }
                });
        for (RoleKind kind : topology.kinds()) {
            for (int index : kind.indexes()) {
                String status = kind.portsOf(index).get(kind.ports().size() - 1);
                sites.add(new Site(kind.name(), index, kind.numbered(), Objects.requireNonNull(byName.get(status))));
            }
        }
        if (topology.replication().isPresent()) {
            for (Site from : sites) {
                for (Site to : sites) {
                    String link = Replication.link(from.index(), to.index());
                    ports.ifGiven(link).ifPresent(address -> byName.put(link, address));
                }
            }
        }
        addresses = new AddressBook(byName);
    }

    public Topology topology() {
        return topology;
    }

    /** Every role. They may start in any order, and are stopped in the reverse of this one. */
    public List<Site> sites() {
        return List.copyOf(sites);
    }

    /** Present if the servers can stand in for each other. */
    public Optional<Replicas> replicas() {
        return topology.replication()
                .filter(unused -> sites.size() > 1)
                .map(replication -> new Replicas(replication, addresses, sites()));
    }

    /**
     * Runs some roles of one kind in this process.
     *
     * @param fingerprint what the roles report, so that others can tell whether they follow the same file
     * @param demand what the cluster has placed on this machine, or empty if that is all of it
     */
    public HostedRoles host(
            List<Site> hosted, Token token, long fingerprint, Optional<HostCpuDemand> demand, Consumer<String> log) {
        return new Host(topology.settings(), token, demand)
                .closingOnFailure(host -> new HostedRoles(topology, addresses, hosted, host, fingerprint, log));
    }

    /** The client's side of the running cluster, for a workload of its own. Closing it stops no role. */
    public Deployment attach(
            Settings settings,
            Dataset dataset,
            Token token,
            Optional<HostCpuDemand> demand,
            Consumer<String> warnings) {
        Topology ofClient = binding.topology(settings, dataset);
        if (!ofClient.preloadedKeys().equals(topology.preloadedKeys())) {
            warnings.accept("The cache was preloaded for the cluster file's workload, whose hottest keys are not this"
                    + " one's. Put the workload's properties in the cluster file, or set cache.preload=false there.");
        }
        return new Host(settings, token, demand)
                .closingOnFailure(host -> ThreadRuntime.attach(ofClient, host, addresses, warnings));
    }

    /**
     * Replays the files of dead clients that this machine can read, if a recovery needs them. The controller and the
     * servers must be running.
     *
     * @return the clients that it still waits for
     */
    public List<AbsentClient> replayClientRecords(Token token, Consumer<String> log) {
        try (Host host = new Host(topology.settings(), token, Optional.empty())) {
            return topology.writesBack()
                    ? DeadClients.ofCluster(topology.settings(), host, addresses)
                            .replay(log)
                    : List.of();
        }
    }

    /** Lets a recovery end without these clients' records. Acknowledged writes among them are lost. */
    public void discardClientRecords(Token token, List<AbsentClient> clients) {
        try (Host host = new Host(topology.settings(), token, Optional.empty())) {
            DeadClients.ofCluster(topology.settings(), host, addresses).discard(clients);
        }
    }

    /**
     * Takes a point-in-time snapshot and reads it, until it has ended or failed or {@code stop} holds. A field that is
     * stored without a name, which a client takes for its workload's first, has the empty name.
     */
    public void readSnapshot(Token token, SnapshotSink sink, BooleanSupplier stop) {
        if (!topology.writesBack()) {
            throw new BadInputException("this binding takes no point-in-time snapshots. Those with a switch do");
        }
        Settings settings = topology.settings().with(UdpOptions.PIN.name(), "off");
        // A client with these sees each field under the name that is stored.
        Dataset storedNames = new PlainDataset("", List.of(""), 0, List.of());
        try (Host host = new Host(settings, token, Optional.empty());
                UdpSession session =
                        new UdpSession(binding.topology(settings, storedNames), host, addresses, null, 0, 1)) {
            session.readSnapshot(sink, stop);
        }
    }
}
