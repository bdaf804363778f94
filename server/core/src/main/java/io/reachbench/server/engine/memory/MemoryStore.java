package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.partition.KeyDigest;
import java.util.Arrays;

/** One engine's entries. It locks a key's shard only once it is {@link #share shared}. */
final class MemoryStore {
    /** The snapshot number that means the current values. */
    static final int NOW = 0;

    static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private static final int SHARD_BITS = 4;

    final PageBudget budget;
    final KeyOrder order;
    final SnapshotVersions versions;

    private final EntryLayout entries;
    private final Shard[] shards = new Shard[1 << SHARD_BITS];
    private volatile boolean shared;

    MemoryStore(Pages pages) {
        budget = new PageBudget(pages);
        entries = new EntryLayout(budget);
        order = new KeyOrder(pages, entries);
        versions = new SnapshotVersions(budget, entries);
        Arrays.setAll(shards, i -> new Shard(budget, entries));
    }

    /** The first call must not overlap any other. */
    void share() {
        shared = true;
    }

    boolean get(Bytes key, Bytes value) {
        long hash = hash(key);
        Shard shard = lock(hash);
        try {
            int entry = shard.find((int) hash, key);
            return entry != NONE && entries.readValue(entry, value);
        } finally {
            unlock(shard);
        }
    }

    /** Returns false, and stores nothing, if there is no room. */
    boolean put(Bytes key, Bytes value) {
        if (tryPut(key, value)) {
            return true;
        }
        boolean dropped = versions.dropToFreeMemory();
        return (freeDeferred() || dropped) && tryPut(key, value);
    }

    private boolean tryPut(Bytes key, Bytes value) {
        long hash = hash(key);
        Shard shard = lock(hash);
        try {
            // A server keeps a bounded number of its own entries under byte 0, and cannot serve reads without them.
            boolean exempt = key.length() > 0 && key.array()[0] == 0;
            int entry = shard.find((int) hash, key);
            if (entry != NONE) {
                versions.preserve(entry);
                return entries.write(entry, value, exempt);
            }
            entry = shard.makeRoom(exempt) ? entries.create(key, value, versions.epoch(), exempt) : NONE;
            if (entry != NONE) {
                shard.add((int) hash, entry);
                order.add(entry);
            }
            return entry != NONE;
        } finally {
            unlock(shard);
        }
    }

    /** Frees the key's entry. While a snapshot may show it, the entry stays, without a value. */
    void remove(Bytes key) {
        long hash = hash(key);
        Shard shard = lock(hash);
        try {
            int entry = shard.find((int) hash, key);
            if (entry == NONE || !entries.hasValue(entry)) {
                return;
            }
            versions.preserve(entry);
            entries.removeValue(entry);
            if (entries.isDeferred(entry)) {
                return;
            }
            if (versions.needs(entry)) {
                entries.setDeferred(entry, true);
                shard.defer(entry);
            } else {
                free(shard, entry, key, hash);
            }
        } finally {
            unlock(shard);
        }
    }

    private void free(Shard shard, int entry, Bytes key, long hash) {
        shard.remove((int) hash, entry);
        order.remove(entry, key);
        entries.free(entry);
    }

    /** Frees the removed entries that no snapshot shows any more. Returns false if nothing changed. */
    private boolean freeDeferred() {
        boolean freed = false;
        Bytes key = new Bytes();
        for (Shard shard : shards) {
            shard.lock.lock();
            try {
                freed |= shard.releaseDeferred(entry -> release(shard, entry, key));
            } finally {
                shard.lock.unlock();
            }
        }
        return freed;
    }

    /** Returns false if the entry must stay deferred. */
    private boolean release(Shard shard, int entry, Bytes key) {
        if (entries.hasValue(entry)) {
            entries.setDeferred(entry, false);
        } else if (versions.needs(entry)) {
            return false;
        } else {
            entries.readKey(entry, key);
            free(shard, entry, key, hash(key));
        }
        return true;
    }

    /** Fills {@code value} and returns true if the snapshot has the listing's entry at {@code index}. */
    boolean read(KeyOrder.Listing listing, int index, int snapshot, Bytes value) {
        Bytes key = listing.keys[index];
        long hash = hash(key);
        Shard shard = lock(hash);
        try {
            int entry = order.removals() == listing.removals ? listing.entries[index] : shard.find((int) hash, key);
            return entry != NONE
                    && (snapshot == NOW ? entries.readValue(entry, value) : versions.read(entry, snapshot, value));
        } finally {
            unlock(shard);
        }
    }

    int openSnapshot() {
        for (Shard shard : shards) {
            shard.lock.lock();
        }
        try {
            return versions.open();
        } finally {
            for (Shard shard : shards) {
                shard.lock.unlock();
            }
        }
    }

    void closeSnapshot(int snapshot) {
        versions.close(snapshot);
        freeDeferred();
    }

    private Shard lock(long hash) {
        Shard shard = shards[(int) (hash >>> (Long.SIZE - SHARD_BITS))];
        if (shared) {
            shard.lock.lock();
        }
        return shard;
    }

    private void unlock(Shard shard) {
        if (shard.lock.isHeldByCurrentThread()) {
            shard.lock.unlock();
        }
    }

    /** Mixed again, because a partition may hold only keys whose digests are alike. */
    private static long hash(Bytes key) {
        long mixed = KeyDigest.low(key.array(), key.length()) * GOLDEN_RATIO;
        return mixed ^ (mixed >>> 32);
    }
}
