package io.reachbench.protocol.rack;

import io.reachbench.net.Address;
import java.util.List;

/**
 * Where the roles are, each as an {@link Address}.
 *
 * @param dataPlane the switch's port for packets that go through its P4 program
 * @param management the switch's port for changes to its tables
 * @param servers in partition order
 */
public record RackAddresses(long dataPlane, long management, long controller, List<Long> servers) {}
