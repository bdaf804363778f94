package io.reachbench.harness.simulation;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.server.store.StoredRecord;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The version, shape and length of each one-field record of a simulated rack, by its key's digest. Nothing else of a
 * record affects a run that neither scans nor checks its data, and this takes a fifth of the memory and time.
 */
final class RecordOutlines {
    private static final int SHARD_BITS = 6;
    private static final int FIRST_SLOTS = 1 << 8;

    /** With 24 bytes a slot, 3 GB in all, which hold 100 million records. */
    private static final int MAX_SLOTS = 1 << 21;

    // A slot. Its digest is never 0.
    private static final int DIGEST = 0;
    private static final int VERSION = 8;
    private static final int SHAPE_AND_LENGTH = 16;
    private static final int SLOT_BYTES = 24;

    /** Puts wait until there are this many, so that the CPU can fetch their slots at the same time. */
    private static final int BATCH = 32;

    private final ByteBuffer[] shards =
            Stream.generate(() -> allocate(FIRST_SLOTS)).limit(1 << SHARD_BITS).toArray(ByteBuffer[]::new);
    private final int[] masks =
            IntStream.generate(() -> FIRST_SLOTS - 1).limit(shards.length).toArray();
    private final int[] sizes = new int[shards.length];
    private final long[] digests = new long[BATCH];
    private final long[] versions = new long[BATCH];
    private final long[] shapesAndLengths = new long[BATCH];
    private final boolean[] firstSlotMatches = new boolean[BATCH];
    private int waiting;

    /** Fills {@code value} with a {@link StoredRecord} whose content is whatever the array held. */
    boolean get(Bytes key, Bytes value) {
        long digest = digest(key);
        for (int i = waiting - 1; i >= 0; i--) {
            if (digests[i] == digest) {
                StoredRecord.outline(value, versions[i], (int) (shapesAndLengths[i] >> 32), (int) shapesAndLengths[i]);
                return true;
            }
        }
        ByteBuffer shard = shards[shardOf(digest)];
        int at = find(shard, masks[shardOf(digest)], digest);
        if (shard.getLong(at + DIGEST) == 0) {
            return false;
        }
        long shapeAndLength = shard.getLong(at + SHAPE_AND_LENGTH);
        StoredRecord.outline(value, shard.getLong(at + VERSION), (int) (shapeAndLength >> 32), (int) shapeAndLength);
        return true;
    }

    /** Throws {@link RunFailedException} if there is no room. */
    void put(Bytes key, Bytes value) {
        digests[waiting] = digest(key);
        versions[waiting] = StoredRecord.versionOf(value);
        shapesAndLengths[waiting] = (long) StoredRecord.shapeOf(value) << 32 | (value.length() - StoredRecord.CONTENT);
        if (++waiting == BATCH) {
            storeWaiting();
        }
    }

    private void storeWaiting() {
        for (int i = 0; i < BATCH; i++) {
            int of = shardOf(digests[i]);
            firstSlotMatches[i] =
                    shards[of].getLong(((int) digests[i] & masks[of]) * SLOT_BYTES + DIGEST) == digests[i];
        }
        for (int i = 0; i < BATCH; i++) {
            int of = shardOf(digests[i]);
            if (!firstSlotMatches[i] && sizes[of] >= masks[of] / 4 * 3) {
                grow(of);
            }
            int at = find(shards[of], masks[of], digests[i]);
            sizes[of] += shards[of].getLong(at + DIGEST) == 0 ? 1 : 0;
            shards[of]
                    .putLong(at + DIGEST, digests[i])
                    .putLong(at + VERSION, versions[i])
                    .putLong(at + SHAPE_AND_LENGTH, shapesAndLengths[i]);
        }
        waiting = 0;
    }

    private void grow(int of) {
        int slots = 2 * (masks[of] + 1);
        if (slots > MAX_SLOTS) {
            throw new RunFailedException("over 100 million have been written. Make the run shorter");
        }
        ByteBuffer old = shards[of];
        ByteBuffer larger = allocate(slots);
        for (int at = 0; at < old.capacity(); at += SLOT_BYTES) {
            long digest = old.getLong(at + DIGEST);
            if (digest != 0) {
                int to = find(larger, slots - 1, digest);
                larger.putLong(to + DIGEST, digest)
                        .putLong(to + VERSION, old.getLong(at + VERSION))
                        .putLong(to + SHAPE_AND_LENGTH, old.getLong(at + SHAPE_AND_LENGTH));
            }
        }
        shards[of] = larger;
        masks[of] = slots - 1;
    }

    /** Where the digest's slot begins, or else the free one where it belongs. */
    private static int find(ByteBuffer shard, int mask, long digest) {
        for (int slot = (int) digest & mask; ; slot = (slot + 1) & mask) {
            long there = shard.getLong(slot * SLOT_BYTES + DIGEST);
            if (there == digest || there == 0) {
                return slot * SLOT_BYTES;
            }
        }
    }

    private static ByteBuffer allocate(int slots) {
        try {
            return ByteBuffer.allocateDirect(slots * SLOT_BYTES).order(ByteOrder.nativeOrder());
        } catch (OutOfMemoryError e) {
            throw new RunFailedException(
                    "the JVM has no more direct memory. Make the run shorter, or raise -XX:MaxDirectMemorySize in JAVA_OPTS",
                    e);
        }
    }

    /** The low half, since a partition's keys have alike high ones. */
    private static long digest(Bytes key) {
        long digest = KeyDigest.low(key.array(), key.length());
        return digest == 0 ? 1 : digest;
    }

    private static int shardOf(long digest) {
        return (int) (digest >>> (Long.SIZE - SHARD_BITS));
    }
}
