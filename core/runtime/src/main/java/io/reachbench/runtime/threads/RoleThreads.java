package io.reachbench.runtime.threads;

import io.reachbench.api.Role;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Some roles of one kind in this process. Their host stops them. The methods are called in this order. */
public interface RoleThreads {
    /** Opens the data of the roles with these numbers. */
    default void open(List<Integer> indexes) {}

    /** Binds free ports, and returns their addresses by name. It is not called if a cluster file gives them. */
    Map<String, Long> bindFreePorts();

    /** Binds the ports that are not yet bound, each only once it can serve, and starts the roles. */
    List<Role> start(AddressBook addresses, NodeDecorator decorator);

    /** Returns once they can serve. {@code replay} is run if dead clients' records are needed first. */
    default void awaitReady(AddressBook addresses, Runnable replay) {}

    default boolean awaitsClientRecords() {
        return false;
    }

    /** Their counters between two events, when those that change together agree. Empty if they cannot be read so. */
    default Map<String, Long> settledCounters() {
        return Map.of();
    }

    /** Waits until the servers have every write that these roles hold. */
    default void writeBack() {}

    static RoleThreads prepare(
            Topology topology,
            DeclaredRole role,
            RuntimeKind runtime,
            Host host,
            Consumer<String> log,
            Consumer<String> warnings) {
        return role instanceof NodeRole nodes
                ? new NodeThreads(topology, nodes, runtime, host)
                : ((ThreadedRole) role).prepare(host, log, warnings);
    }
}
