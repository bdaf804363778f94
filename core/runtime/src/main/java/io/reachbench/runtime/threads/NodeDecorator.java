package io.reachbench.runtime.threads;

import io.reachbench.api.Role;
import io.reachbench.net.Clock;
import io.reachbench.net.Node;
import io.reachbench.net.meter.ProcessMeter;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.protocol.batch.ClientCheck;
import io.reachbench.runtime.cluster.StatusHandler;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** What stands between a role's socket and its node. */
public interface NodeDecorator {
    /** Nothing, for a role whose counters are read in its own process. */
    NodeDecorator NONE = (node, role, obstacle, endpoint) -> node;

    Node before(Node node, Role role, Supplier<String> obstacle, Endpoint endpoint);

    /** The same for a server that clients talk to themselves, each of which must first show the token. */
    default NodeDecorator checkingClients() {
        return (node, role, obstacle, endpoint) ->
                before(new ClientCheck(node, endpoint.address(), Host.environment(endpoint)), role, obstacle, endpoint);
    }

    /** A status desk for roles whose sockets are about to be bound. The first role also reports on the process. */
    static NodeDecorator statusDesk(long fingerprint) {
        long now = Clock.SYSTEM.nanos();
        ProcessMeter process = new ProcessMeter();
        AtomicBoolean reported = new AtomicBoolean();
        return (node, role, obstacle, endpoint) -> {
            if (!reported.getAndSet(true)) {
                endpoint.counters().include(process::read);
            }
            return new StatusHandler(node, role, fingerprint, obstacle, now, Host.environment(endpoint));
        };
    }
}
