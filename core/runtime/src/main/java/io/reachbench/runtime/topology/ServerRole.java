package io.reachbench.runtime.topology;

import io.reachbench.api.Engine;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.partition.TokenRange;
import java.util.List;
import java.util.function.Function;

/** One server for each partition, at the port {@code server.N}. */
public record ServerRole(ServerStorage storage, Factory factory) implements NodeRole {
    /** Makes one server's logic. */
    public interface Factory {
        Node create(AddressBook addresses, TokenRange range, Engine engine, Environment environment);
    }

    @Override
    public RoleKind kind() {
        return RoleKind.servers(storage.servers());
    }

    @Override
    public Function<RoleContext, List<Node>> prepare(RuntimeKind runtime) {
        return context -> {
            RoleContext.Partition partition = context.partition().orElseThrow();
            return List.of(factory.create(
                    context.addresses(),
                    partition.range(),
                    partition.engine(),
                    context.ports().get(0)));
        };
    }
}
