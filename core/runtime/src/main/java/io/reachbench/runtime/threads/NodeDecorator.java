package io.reachbench.runtime.threads;

import io.reachbench.api.Role;
import io.reachbench.net.Node;
import io.reachbench.net.udp.Endpoint;
import java.util.function.Supplier;

/** Wraps the node at the port where a role answers for its status. */
public interface NodeDecorator {
    /** For a role whose counters are read in its own process. */
    NodeDecorator NONE = (node, role, notReadyReason, endpoint) -> node;

    /** {@code notReadyReason} is called on the node's thread, and gives "" if the role is ready. */
    Node wrap(Node node, Role role, Supplier<String> notReadyReason, Endpoint endpoint);
}
