package io.reachbench.server.memory;

import static io.reachbench.server.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import io.reachbench.net.partition.KeyDigest;
import java.util.Arrays;

/** One engine's entries. It locks a key's shard only once it is {@link #share shared}. */
final class Store {
    /** Stands for a snapshot in a read of the current values. */
    static final int NOW = 0;

    static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private static final int SHARD_BITS = 4;

    final Account account;
    final Entries entries;
    final KeyOrder order;
    final History history;

    private final Shard[] shards = new Shard[1 << SHARD_BITS];
    private volatile boolean shared;

    Store(Pages pages) {
        account = new Account(pages);
        entries = new Entries(account);
        order = new KeyOrder(pages, entries);
        history = new History(account, entries);
        Arrays.setAll(shards, i -> new Shard(account, entries));
    }

    /** The first call must not overlap any other. */
    void share() {
        shared = true;
    }

    boolean get(Bytes key, Bytes value) {
        long hash = hash(key);
        Shard shard = enter(hash);
        try {
            int entry = shard.find((int) hash, key);
            if (entry == NONE) {
                return false;
            }
            entries.readValue(entry, value);
            return true;
        } finally {
            leave(shard);
        }
    }

    /** Returns false, and stores nothing, if there is no room. */
    boolean put(Bytes key, Bytes value) {
        long hash = hash(key);
        Shard shard = enter(hash);
        try {
            return put(shard, (int) hash, key, value) || (history.giveWay() && put(shard, (int) hash, key, value));
        } finally {
            leave(shard);
        }
    }

    /** Fills {@code key}. Fills {@code value} and returns true if the snapshot has the entry. */
    boolean read(int entry, int snapshot, Bytes key, Bytes value) {
        entries.readKey(entry, key);
        Shard shard = enter(hash(key));
        try {
            if (snapshot != NOW) {
                return history.read(entry, snapshot, value);
            }
            entries.readValue(entry, value);
            return true;
        } finally {
            leave(shard);
        }
    }

    int openSnapshot() {
        for (Shard shard : shards) {
            shard.lock.lock();
        }
        try {
            return history.open();
        } finally {
            for (Shard shard : shards) {
                shard.lock.unlock();
            }
        }
    }

    private boolean put(Shard shard, int hash, Bytes key, Bytes value) {
        // A server keeps a bounded number of its own entries under byte 0, and cannot serve reads without them.
        boolean exempt = key.length() > 0 && key.array()[0] == 0;
        int entry = shard.find(hash, key);
        if (entry != NONE) {
            history.preserve(entry);
            return entries.write(entry, value, exempt);
        }
        entry = shard.makeRoom(exempt) ? entries.create(key, value, history.epoch(), exempt) : NONE;
        if (entry == NONE) {
            return false;
        }
        shard.add(hash, entry);
        order.add(entry);
        return true;
    }

    private Shard enter(long hash) {
        Shard shard = shards[(int) (hash >>> (Long.SIZE - SHARD_BITS))];
        if (shared) {
            shard.lock.lock();
        }
        return shard;
    }

    private void leave(Shard shard) {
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
