package io.reachbench.server.rack;

import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import java.util.HashMap;
import java.util.Map;

/**
 * The partition's part of the point-in-time snapshots: the latest until the controller has said whether it is wanted,
 * and at most one that is being saved. An open one keeps the engine from freeing what it shows.
 */
final class PartitionSnapshots {
    private final Engine engine;
    private final ServerMetadata metadata;
    private final Map<Long, Engine.Snapshot> byCut = new HashMap<>();
    private long kept;

    PartitionSnapshots(Engine engine, ServerMetadata metadata) {
        this.engine = engine;
        this.metadata = metadata;
    }

    /** Call before handling anything that passed the switch after {@code cut}, so that the snapshot leaves it out. */
    void reach(long cut) {
        if (cut > metadata.lastCut()) {
            metadata.passCut(cut);
            byCut.put(cut, engine.snapshot());
            releaseAllBut(cut);
        }
    }

    /** Sets the one snapshot that later cuts leave in place, unless a later cut has already been reached. */
    void keep(long cut, long keep) {
        reach(cut);
        if (cut == metadata.lastCut()) {
            kept = keep;
            releaseAllBut(keep);
        }
    }

    Engine.Snapshot at(long cut) {
        Engine.Snapshot snapshot = byCut.get(cut);
        if (snapshot == null) {
            throw new RunFailedException("the snapshot is gone: the server was restarted, or released it");
        }
        return snapshot;
    }

    void releaseAll() {
        byCut.values().forEach(Engine.Snapshot::close);
        byCut.clear();
    }

    private void releaseAllBut(long cut) {
        byCut.entrySet().removeIf(entry -> {
            boolean unwanted = entry.getKey() != kept && entry.getKey() != cut;
            if (unwanted) {
                entry.getValue().close();
            }
            return unwanted;
        });
    }
}
