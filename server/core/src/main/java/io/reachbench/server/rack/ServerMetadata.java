package io.reachbench.server.rack;

import io.reachbench.api.Engine;
import io.reachbench.server.store.MetadataEntries;
import java.util.Arrays;

/** A rack server's own durable state, which is committed together with its records. */
final class ServerMetadata {
    /** Storing the highest version with every commit would add a put to each. A bound this far ahead is rarely passed. */
    private static final long VERSION_HEADROOM = 1 << 20;

    private static final byte EPOCH = 'E';
    private static final byte VERSION_BOUND = 'V';
    private static final byte LAST_CUT = 'C';
    private static final byte HORIZON = 'Z';
    private static final byte LANE = 'L';
    private static final byte REVISION_BOUND = 'R';
    private static final long NOT_LOADED = -1;

    private final Engine engine;
    private final MetadataEntries entries;
    private int epoch;
    private long versionBound;
    private long lastCut;
    private long horizon;
    private long revision;
    private long revisionBound;
    private long[] laneEpochsAndIds = new long[0];

    ServerMetadata(Engine engine) {
        this.engine = engine;
        entries = new MetadataEntries(engine);
        epoch = (int) entries.load(EPOCH, 0);
        versionBound = entries.load(VERSION_BOUND, 0);
        lastCut = entries.load(LAST_CUT, 0);
        horizon = entries.load(HORIZON, 0);
        revisionBound = entries.load(REVISION_BOUND, 0);
        revision = revisionBound;
    }

    int epoch() {
        return epoch;
    }

    /** An epoch that was used twice would reuse versions, so this one write is synced whatever the log mode. */
    void raiseEpoch(int atLeast) {
        if (atLeast > epoch) {
            entries.store(EPOCH, 0, atLeast, 0);
            engine.sync();
            epoch = atLeast;
        }
    }

    /** No stored version is above this. */
    long versionBound() {
        return versionBound;
    }

    /** Call before storing a record of this version. */
    void coverVersion(long version) {
        if (version > versionBound) {
            entries.store(VERSION_BOUND, 0, version + VERSION_HEADROOM, 0);
            versionBound = version + VERSION_HEADROOM;
        }
    }

    /** The last cut that this partition has passed. A restarted server must not take that snapshot a second time. */
    long lastCut() {
        return lastCut;
    }

    void passCut(long cut) {
        entries.store(LAST_CUT, 0, cut, 0);
        lastCut = cut;
    }

    /** Writes of this version or below are no longer applied. A key without an entry counts as deleted at this version. */
    long horizon() {
        return horizon;
    }

    void raiseHorizon(long version) {
        if (version > horizon) {
            entries.store(HORIZON, 0, version, 0);
            horizon = version;
        }
    }

    /** Rises with every field update, across restarts too. Of two replies with one version, it shows which is newer. */
    long revision() {
        return revision;
    }

    /** Compares a field update with the last one applied on its lane: above 0 if it is newer. */
    int compareWithLastUpdate(int lane, int updateEpoch, long id) {
        if (2 * lane >= laneEpochsAndIds.length) {
            int known = laneEpochsAndIds.length;
            laneEpochsAndIds = Arrays.copyOf(laneEpochsAndIds, 4 * lane + 2);
            Arrays.fill(laneEpochsAndIds, known, laneEpochsAndIds.length, NOT_LOADED);
        }
        if (laneEpochsAndIds[2 * lane] == NOT_LOADED) {
            laneEpochsAndIds[2 * lane] = entries.load(LANE, lane);
            laneEpochsAndIds[2 * lane + 1] = entries.second();
        }
        int order = Long.compare(updateEpoch, laneEpochsAndIds[2 * lane]);
        return order != 0 ? order : Long.compare(id, laneEpochsAndIds[2 * lane + 1]);
    }

    /** Call right after storing the update's record, so that a crash keeps both or neither. */
    void noteUpdate(int lane, int updateEpoch, long id) {
        entries.store(LANE, lane, updateEpoch, id);
        if (++revision > revisionBound) {
            revisionBound = revision + VERSION_HEADROOM;
            entries.store(REVISION_BOUND, 0, revisionBound, 0);
        }
        laneEpochsAndIds[2 * lane] = updateEpoch;
        laneEpochsAndIds[2 * lane + 1] = id;
    }
}
