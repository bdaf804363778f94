package io.reachbench.server.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.ServerSettings.VersionCheck;
import io.reachbench.server.store.FieldMerge;
import io.reachbench.server.store.StoredRecord;
import java.util.Arrays;

/**
 * The records of one partition, where the highest version wins whatever order writes arrive in.
 *
 * <p>Reading the stored version before every write would cost about as much as the write. So each bucket of keys has a
 * high-water mark that no stored version exceeds, and a write above it needs no read. The switch stamps writes in
 * order, so that is nearly all of them.
 */
final class VersionedStore {
    private static final int BUCKETS = 4096;

    private final Engine engine;
    private final ServerMetadata metadata;
    private final Tombstones tombstones;
    private final boolean useHighWaterMarks;
    private final long[] marks = new long[BUCKETS];
    private final StoredRecord current = new StoredRecord();
    private final FieldMerge merger = new FieldMerge();
    private final Counter readsBeforeWrite;
    private final Counter supersededWrites;

    VersionedStore(
            Engine engine, ServerMetadata metadata, Tombstones tombstones, VersionCheck check, Counters counters) {
        this.tombstones = tombstones;
        this.engine = engine;
        this.metadata = metadata;
        useHighWaterMarks = check == VersionCheck.MARKS;
        Arrays.fill(marks, metadata.versionBound());
        readsBeforeWrite = counters.declare(Metrics.READS_BEFORE_WRITE);
        supersededWrites = counters.declare(Metrics.SUPERSEDED_WRITES);
    }

    /** The key's record, valid until the next call. */
    StoredRecord read(Bytes key) {
        // Its tombstone may have been removed. A slot's older record must not seem newer than its absence.
        return engine.get(key, current.bytes()) ? current : current.start(metadata.horizon(), RecordShape.ABSENT);
    }

    /** Whether a write of this version must be ignored, because a later tombstone of its key may be gone. */
    boolean isTooOld(long version) {
        return version <= metadata.horizon() && metadata.horizon() > 0;
    }

    /** Stores {@code record} unless a version at least as high is there. Returns whichever is stored now. */
    StoredRecord write(Bytes key, StoredRecord record) {
        int bucket = bucket(key);
        if (!useHighWaterMarks || record.version() <= marks[bucket]) {
            readsBeforeWrite.increment();
            if (read(key).version() >= record.version()) {
                supersededWrites.increment();
                return current;
            }
        }
        put(key, bucket, record);
        return record;
    }

    /**
     * Merges fields into the newer of the stored record and {@code attached}. The result is valid until the next call.
     * Its version has the low bit set, which puts it above the slot's copy and below the next stamp.
     */
    StoredRecord update(Bytes key, StoredRecord attached, byte[] fields, int offset, int length) {
        StoredRecord base = read(key).version() >= attached.version() ? current : attached;
        StoredRecord merged = merger.merge(base, base.version() | 1, fields, offset, length);
        put(key, bucket(key), merged);
        return merged;
    }

    private void put(Bytes key, int bucket, StoredRecord record) {
        metadata.coverVersion(record.version());
        marks[bucket] = Math.max(marks[bucket], record.version());
        engine.put(key, record.bytes());
        if (record.shape() == RecordShape.ABSENT) {
            tombstones.stored(key, record.version());
        }
    }

    private static int bucket(Bytes key) {
        return (int) KeyDigest.low(key.array(), key.length()) & (BUCKETS - 1);
    }
}
