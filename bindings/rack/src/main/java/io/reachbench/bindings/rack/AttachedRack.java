package io.reachbench.bindings.rack;

import io.reachbench.api.Deployment;
import io.reachbench.api.Session;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.ClientSocket;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.Host;
import java.util.Map;
import java.util.function.Consumer;

/** The clients of a rack that runs in other processes. */
final class AttachedRack implements Deployment {
    private final Rack rack;
    private final RackAddresses cluster;
    private final Host host;
    private final CoreMap cores;
    private final RecordFiles files;
    private final long receiveBufferBytes;

    AttachedRack(Rack rack, RackAddresses cluster, Token token, Consumer<String> warnings) {
        rack.requireLanes();
        this.rack = rack;
        this.cluster = cluster;
        host = new Host(UdpOptions.from(rack.settings()).with(token));
        cores = RackPlan.cores(rack);
        receiveBufferBytes = ClientSocket.receiveBufferBytes(host.udp(), cluster.dataPlane());
        rack.warnIfBuffersAreSmall(receiveBufferBytes, warnings);
        files = rack.recordFiles(cluster.controller());
        if (!files.deadClients().isEmpty()) {
            var unused = new DeadClients(rack, host, cluster.controller(), files).replay(warnings);
        }
    }

    @Override
    public Session connect(int thread, int window) {
        return new RackSession(rack, host, cluster, files, cores.client(thread), window);
    }

    @Override
    public int preferredWindow() {
        return rack.preferredWindow(receiveBufferBytes);
    }

    @Override
    public Map<String, String> facts() {
        return host.facts(cores, false, receiveBufferBytes);
    }
}
