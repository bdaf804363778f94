package io.reachbench.controller;

import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.rack.Versions;

/**
 * Tells the servers, during one epoch, the version up to which no write can still need applying: the slots' are on the servers,
 * and no client will send one again. Tombstones up to it can be dropped.
 */
final class HorizonPublisher {
    private final ServerPeers servers;
    private final ClientLeases leases;
    private long announced;
    private boolean announcing;

    HorizonPublisher(ServerPeers servers, ClientLeases leases) {
        this.servers = servers;
        this.leases = leases;
    }

    /** Call while the switch is open. A client that is not a member is not waited for, and its late writes end as unknown. */
    void advance(int epoch, long covered) {
        if (announcing || covered <= announced) {
            return;
        }
        long ended =
                leases.all().stream().mapToLong(member -> member.writesEnded).reduce(covered, Math::min);
        long version = Math.max(Versions.startOf(epoch), ended);
        if (version > announced) {
            announced = version;
            announcing = true;
            servers.askAll(new Message.RaiseHorizon(version), () -> announcing = false);
        }
    }
}
