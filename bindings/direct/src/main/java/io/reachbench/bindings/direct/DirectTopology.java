package io.reachbench.bindings.direct;

import io.reachbench.client.batch.Routes;
import io.reachbench.protocol.batch.ClientCheck;
import io.reachbench.runtime.topology.BatchClientRole;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.ServerRole;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.batch.BatchServer;
import io.reachbench.server.rack.Copies;
import io.reachbench.server.rack.HolderList;
import java.util.List;

/**
 * Servers that take batches, and clients that route each request to one by its key.
 *
 * @param sessions how many clients' sessions a server keeps
 */
record DirectTopology(ServerStorage storage, int sessions) implements Topology {
    @Override
    public List<DeclaredRole> roles() {
        return List.of(new ServerRole(storage, (addresses, range, engine, environment) -> {
            new HolderList(engine).requireEmpty();
            new Copies(engine).requireEmpty();
            return new ClientCheck(
                    new BatchServer(settings(), range, engine, sessions, environment),
                    addresses.server(range.server()),
                    environment);
        }));
    }

    @Override
    public ClientRole client() {
        return new BatchClientRole(storage, storage.servers(), Routes.Fixed::new);
    }
}
