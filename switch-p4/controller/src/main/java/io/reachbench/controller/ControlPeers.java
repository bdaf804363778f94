package io.reachbench.controller;

import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.rack.RackAddresses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The controller's pending requests during one epoch. Dropping this object abandons all work that waits on them. */
final class ControlPeers {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int SWITCH_WINDOW = 128;
    private static final int ALL_SERVERS_WINDOW = 1024;

    /** Enough to keep a capped server's queue from running dry, and too few to crowd the clients out of it. */
    private static final int CAPPED_WINDOW = 4;

    final ControlPeer management;
    final ControlPeer dataPlane;
    final List<ControlPeer> servers = new ArrayList<>();

    private final Map<Long, ControlPeer> byAddress = new LinkedHashMap<>();

    ControlPeers(RackAddresses addresses, ControllerConfig config, Environment environment) {
        boolean capped = !config.cappedTimeout().isZero();
        int share = ALL_SERVERS_WINDOW / addresses.servers().size();
        int window = capped ? CAPPED_WINDOW : Math.max(CAPPED_WINDOW, Math.min(SWITCH_WINDOW, share));
        // A repeat would use up a capped server's rate.
        long retry = capped ? config.cappedTimeout().toNanos() : 2 * RETRY_NANOS;
        for (long address : addresses.servers()) {
            servers.add(new ControlPeer(address, window, retry, environment));
            byAddress.put(address, servers.get(servers.size() - 1));
        }
        management = new ControlPeer(addresses.management(), 1, RETRY_NANOS, environment);
        dataPlane = new ControlPeer(addresses.dataPlane(), SWITCH_WINDOW, RETRY_NANOS, environment);
        byAddress.put(addresses.management(), management);
        byAddress.put(addresses.dataPlane(), dataPlane);
    }

    @Nullable
    ControlPeer at(long address) {
        return byAddress.get(address);
    }

    long tick(long now) {
        long next = Node.NEVER;
        for (ControlPeer peer : byAddress.values()) {
            next = Math.min(next, peer.tick(now));
        }
        return next;
    }

    /** Names the first role that refuses or does not answer, if there is one. */
    @Nullable
    String problem() {
        for (ControlPeer peer : byAddress.values()) {
            String problem = peer.problem();
            if (problem != null) {
                int server = servers.indexOf(peer);
                return (server < 0 ? "the switch " : "server " + server + " ") + problem;
            }
        }
        return null;
    }
}
