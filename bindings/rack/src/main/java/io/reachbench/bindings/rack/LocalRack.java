package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.ServerRoles;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A whole rack as threads of this process, on free loopback ports or, with BMv2, in a network namespace. */
final class LocalRack implements Deployment {
    private final Rack rack;
    private final Host host;
    private final CoreMap cores;
    private final RackAddresses cluster;
    private final ControllerRole controller;
    private final List<Role> roles = new ArrayList<>();
    private final long receiveBufferBytes;
    private final String target;
    private final @Nullable RecordFiles files;

    private LocalRack(Rack rack, Host host, Consumer<String> warnings) {
        this.rack = rack;
        this.host = host;
        cores = host.cores(rack.settings(), 1, rack.servers());
        // All that can be wrong with the input is found before the data directory is touched.
        LocalSwitch theSwitch = LocalSwitch.prepare(rack, host, cores.switchCpu(), warnings);
        target = theSwitch.describe();
        SortedMap<Integer, Long> freePorts = new TreeMap<>();
        for (int partition = 0; partition < rack.servers(); partition++) {
            freePorts.put(partition, theSwitch.freePort());
        }
        ServerRoles servers = new ServerRoles(rack.storage(), host, cores, freePorts);
        controller = new ControllerRole(rack, host, false, theSwitch.freePort());
        cluster = new RackAddresses(
                theSwitch.dataAddress(), theSwitch.managementAddress(), controller.address(), servers.addresses());
        receiveBufferBytes = theSwitch.receiveBufferBytes();
        roles.addAll(servers.start(rack.server(cluster), NodeDecorator.NONE));
        roles.add(theSwitch.start(cluster));
        roles.add(controller.start(cluster, NodeDecorator.NONE));
        // If the servers' records end with this process, so may the clients'.
        files = Engines.named(rack.settings()).keepsData() ? rack.recordFiles(0) : null;
        if (files == null) {
            controller.awaitReady(() -> {});
            return;
        }
        DeadClients dead = new DeadClients(rack, host, cluster.controller(), files);
        controller.awaitReady(() -> replay(dead, warnings));
        if (!files.deadClients().isEmpty()) {
            replay(dead, warnings);
        }
    }

    private void replay(DeadClients dead, Consumer<String> warnings) {
        List<AbsentClient> unreached = dead.replay(warnings);
        if (unreached.isEmpty()) {
            return;
        }
        String where = unreached.stream().map(AbsentClient::toString).distinct().collect(Collectors.joining("; "));
        if (!rack.settings().get(ClientSettings.DISCARD)) {
            throw new BadInputException(rack.settings().describe(ServerSettings.DATADIR)
                    + " may lack acknowledged writes that a client kept in " + where
                    + ". Put that folder back, or name it in " + ClientSettings.DIRECTORY.name()
                    + ", or give those writes up with -p " + ClientSettings.DISCARD.name() + "=true");
        }
        dead.discard(unreached);
        warnings.accept("Gave up any acknowledged writes that a client kept in " + where + ".");
    }

    static LocalRack start(Rack rack, Consumer<String> warnings) {
        return Host.start(rack.settings(), host -> {
            LocalRack started = new LocalRack(rack, host, warnings);
            rack.warnIfBuffersAreSmall(started.receiveBufferBytes, warnings);
            return started;
        });
    }

    @Override
    public Session connect(int thread, int window) {
        return host.onItsNetwork(() -> new RackSession(rack, host, cluster, files, cores.client(thread), window));
    }

    @Override
    public int preferredWindow() {
        return rack.preferredWindow(receiveBufferBytes);
    }

    @Override
    public List<Role> roles() {
        return List.copyOf(roles);
    }

    @Override
    public Map<String, String> facts() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("switch", target);
        facts.putAll(host.facts(cores, true, receiveBufferBytes));
        return facts;
    }

    @Override
    public void close() {
        try (host) {
            controller.writeBackAll();
        }
    }
}
