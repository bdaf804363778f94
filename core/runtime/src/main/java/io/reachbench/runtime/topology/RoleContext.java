package io.reachbench.runtime.topology;

import io.reachbench.api.Engine;
import io.reachbench.api.Role;
import io.reachbench.net.Environment;
import io.reachbench.protocol.partition.TokenRange;
import java.util.List;
import java.util.Optional;

/**
 * What a runtime gives a {@link NodeRole} each time that it starts.
 *
 * @param ports in the order of {@link RoleKind#ports}
 * @param partition present for a {@link Role#SERVER}
 */
public record RoleContext(AddressBook addresses, List<Environment> ports, Optional<Partition> partition) {
    /** One server's share of the {@link Topology#storage}. */
    public record Partition(TokenRange range, Engine engine) {}
}
