package io.reachbench.server;

import io.reachbench.api.Engine;
import io.reachbench.net.Counters;
import io.reachbench.net.partition.Share;
import io.reachbench.server.ServerSettings.VersionCheck;

/** All the state of one server, which its clients' and its controller's requests share. */
record Partition(
        Share share,
        Engine engine,
        Ledger ledger,
        VersionedStore store,
        Tombstones tombstones,
        PartitionSnapshots snapshots) {
    static Partition open(Share share, Engine engine, VersionCheck check, Counters counters) {
        Ledger ledger = new Ledger(engine);
        Tombstones tombstones = new Tombstones(engine, ledger, counters);
        return new Partition(
                share,
                engine,
                ledger,
                new VersionedStore(engine, ledger, tombstones, check, counters),
                tombstones,
                new PartitionSnapshots(engine, ledger));
    }
}
