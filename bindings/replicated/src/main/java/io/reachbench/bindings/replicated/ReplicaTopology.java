package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.Routes;
import io.reachbench.runtime.topology.BatchClientRole;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.Replication;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replicas that each hold every group of keys, and clients that send batches to the groups' leaders. */
record ReplicaTopology(ReplicationDesign design, Settings settings, Dataset dataset) implements Topology {
    /** Each group has an engine on each replica. The Raft log makes a write durable, so they keep no log of their own. */
    @Override
    public ServerStorage storage() {
        Settings ofEngines = settings.with(ServerSettings.SERVERS.name(), "" + design.replicas() * design.groups())
                .with(ServerSettings.WAL.name(), "off")
                .without(ServerSettings.WAL_DIR);
        return new ServerStorage(ofEngines, dataset);
    }

    @Override
    public List<DeclaredRole> roles() {
        return List.of(new ReplicaRole(this));
    }

    @Override
    public ClientRole client() {
        return new BatchClientRole(
                storage(),
                design.groups(),
                replicas -> new Routes.Replicated(
                        replicas, design.groups(), design.confirmedByClient(), settings.get(ReplicaSettings.FAILOVER)));
    }

    @Override
    public Optional<Replication> replication() {
        return Optional.of(new LeaderQuery(design));
    }

    /** What a data directory must have been written with. No binding without a Raft log gives these values. */
    static Map<String, String> storedLayout(ReplicationDesign design) {
        return Map.of(
                ServerSettings.SERVERS.name(),
                Integer.toString(design.replicas()),
                ServerSettings.PARTITION.name(),
                "raft-groups-" + design.groups());
    }
}
