package io.reachbench.server.rack;

import io.reachbench.api.Engine;
import io.reachbench.net.Counters;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.server.ServerSettings.VersionCheck;

/** All the state of one server, which its clients' and its controller's requests share. */
record PartitionState(
        TokenRange share,
        Engine engine,
        ServerMetadata ledger,
        VersionedStore store,
        Tombstones tombstones,
        PartitionSnapshots snapshots) {
    static PartitionState open(TokenRange share, Engine engine, VersionCheck check, Counters counters) {
        ServerMetadata ledger = new ServerMetadata(engine);
        Tombstones tombstones = new Tombstones(engine, ledger, counters);
        return new PartitionState(
                share,
                engine,
                ledger,
                new VersionedStore(engine, ledger, tombstones, check, counters),
                tombstones,
                new PartitionSnapshots(engine, ledger));
    }
}
