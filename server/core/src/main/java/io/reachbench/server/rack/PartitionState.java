package io.reachbench.server.rack;

import io.reachbench.api.Engine;
import io.reachbench.net.Counters;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.server.ServerSettings.VersionCheck;

/** All the state of one server, which its clients' and its controller's requests share. */
record PartitionState(
        TokenRange share,
        Engine engine,
        ServerMetadata metadata,
        VersionedStore store,
        Tombstones tombstones,
        PartitionSnapshots snapshots,
        Copies copies) {
    static PartitionState open(TokenRange share, Engine engine, VersionCheck check, Counters counters) {
        ServerMetadata metadata = new ServerMetadata(engine);
        Tombstones tombstones = new Tombstones(engine, metadata, counters);
        return new PartitionState(
                share,
                engine,
                metadata,
                new VersionedStore(engine, metadata, tombstones, check, counters),
                tombstones,
                new PartitionSnapshots(engine, metadata),
                new Copies(engine));
    }
}
