package io.reachbench.runtime.threads;

import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.Replication;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.runtime.topology.UnusableCache;
import io.reachbench.server.engine.Engines;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A running system as its clients see it. Its roles are threads of this process, or else it has none here. */
public final class ThreadRuntime implements Deployment {
    private final Topology topology;
    private final Host host;
    private final AddressBook addresses;
    private final List<RoleThreads> threads;
    private final List<Role> roles = new ArrayList<>();
    private final long receiveBufferBytes;

    /** Null if the clients' records need not outlast this process. */
    private final @Nullable DeadClients dead;

    private ThreadRuntime(
            Topology topology,
            Host host,
            AddressBook addresses,
            List<RoleThreads> threads,
            @Nullable DeadClients dead,
            Consumer<String> warnings) {
        this.topology = topology;
        this.host = host;
        this.addresses = addresses;
        this.threads = threads;
        this.dead = dead;
        receiveBufferBytes = host.receiveBufferBytes(topology.client().peer(addresses));
        topology.client().warnOfSmallBuffers(receiveBufferBytes, warnings);
    }

    /**
     * Starts every role on free ports, and returns once all can serve. They share a token that never leaves the
     * process, so no other user of the machine is served.
     */
    public static ThreadRuntime start(Topology topology, Consumer<String> warnings) {
        topology.client().check();
        topology.unusableCache().map(UnusableCache::warning).ifPresent(warnings);
        return Host.start(topology.settings(), host -> {
            // All that can be wrong with the input is found before the data directory is touched.
            List<RoleThreads> threads = topology.roles().stream()
                    .map(role -> RoleThreads.prepare(topology, role, RuntimeKind.THREADS, host, event -> {}, warnings))
                    .toList();
            Map<String, Long> ports = new HashMap<>();
            for (int i = 0; i < threads.size(); i++) {
                threads.get(i).open(topology.kinds().get(i).indexes());
                ports.putAll(threads.get(i).bindFreePorts());
            }
            AddressBook addresses = new AddressBook(ports);
            // If the servers' records end with this process, so may the clients'.
            boolean recovers =
                    topology.writesBack() && Engines.named(topology.settings()).keepsData();
            DeadClients dead = recovers ? DeadClients.ofLocalRun(topology.settings(), host, addresses) : null;
            ThreadRuntime system = new ThreadRuntime(topology, host, addresses, threads, dead, warnings);
            threads.forEach(kind -> system.roles.addAll(kind.start(addresses, NodeDecorator.NONE)));
            Runnable replay = dead == null ? () -> {} : () -> dead.replayOrRefuse(warnings);
            threads.forEach(kind -> kind.awaitReady(addresses, replay));
            if (dead != null && dead.exist()) {
                replay.run();
            }
            return system;
        });
    }

    /** Reaches roles that run in other processes, and leaves them running. */
    public static ThreadRuntime attach(Topology topology, Host host, AddressBook addresses, Consumer<String> warnings) {
        topology.client().check();
        topology.unusableCache().map(UnusableCache::warning).ifPresent(warnings);
        DeadClients dead = topology.writesBack() ? DeadClients.ofCluster(topology.settings(), host, addresses) : null;
        if (dead != null && dead.exist()) {
            var unused = dead.replay(warnings);
        }
        return new ThreadRuntime(topology, host, addresses, List.of(), dead, warnings);
    }

    @Override
    public Session connect(int thread, int window) {
        RecordFiles files = dead == null ? null : dead.files();
        return host.onItsNetwork(() -> new UdpSession(
                topology, host, addresses, files, host.cores(topology).client(thread), window));
    }

    @Override
    public int preferredWindow() {
        return topology.client().preferredWindow(receiveBufferBytes);
    }

    @Override
    public List<Role> roles() {
        return List.copyOf(roles);
    }

    @Override
    public Map<String, String> facts() {
        Map<String, String> facts = new LinkedHashMap<>();
        if (!threads.isEmpty()) {
            topology.roles().forEach(role -> facts.putAll(role.facts()));
        }
        facts.putAll(host.facts(host.cores(topology), !threads.isEmpty(), receiveBufferBytes));
        topology.replication().ifPresent(replication -> facts.put("leaders", describeLeaders(replication)));
        return facts;
    }

    private String describeLeaders(Replication replication) {
        List<Integer> servers = RoleKind.servers(addresses.servers().size()).indexes();
        Collection<Integer> leaders = replication.leaders(addresses, servers).values();
        return servers.stream()
                .map(server -> "server " + server + " leads " + Collections.frequency(leaders, server))
                .collect(Collectors.joining(", ", "", " of " + replication.groups() + " at the end"));
    }

    @Override
    public void close() {
        try (host) {
            threads.forEach(RoleThreads::writeBack);
        }
    }
}
