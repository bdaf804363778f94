package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.server.batch.BatchStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One group's records and sessions on one replica, and the index of the last entry in them. The group's thread applies
 * entries, the event loop reads, and a third thread writes snapshots, so each call holds its lock.
 */
final class GroupState {
    /** Starts with a zero byte, as all keys of metadata do. */
    private static final Bytes APPLIED = Bytes.of("\0R");

    private static final int PAGE_BYTES = 128 * 1024;
    private static final int PAGE_KEYS = 512;

    private final Engine engine;
    private final TokenRange share;
    private final BatchStore store;
    private final Frame header = new Frame();
    private final Operations operations = new Operations();
    private final Bytes number = new Bytes();
    private long applied;

    GroupState(Engine engine, TokenRange share, Counters counters) {
        this.engine = engine;
        this.share = share;
        store = BatchStore.replicated(engine, share, counters);
        applied = engine.get(APPLIED, number) ? BigEndian.getLong(number.array(), 0) : -1;
    }

    synchronized long applied() {
        return applied;
    }

    /** Applies an entry, unless the engine kept it from before a restart. Only a {@code proposer} works out replies. */
    synchronized void apply(long index, List<ClientCall> calls, boolean proposer) {
        if (index <= applied) {
            return;
        }
        for (ClientCall call : calls) {
            if (call.kind == Frame.OPEN) {
                call.session = store.open(call.client, call.reply);
                call.outcome = Frame.SERVED;
            } else if (!operations.open(call.message, 0, call.message.length) || call.lane >= Frame.MAX_LANES) {
                throw new RunFailedException("log entry " + index + " is damaged");
            } else if (proposer) {
                call.outcome = store.serve(call.header(share.server(), header), operations, call.reply);
            } else {
                store.follow(call.header(share.server(), header), operations);
            }
        }
        markApplied(index);
    }

    /** Answers a batch without writes. */
    synchronized void read(Frame request, Operations reads, Bytes reply) {
        store.serve(request, reads, reply);
    }

    synchronized Engine.Snapshot freeze() {
        return engine.snapshot();
    }

    /** Visits a frozen state's entries, a page at a time, so that the other threads are not held up. */
    void copy(Engine.Snapshot frozen, SnapshotFile.Writer out, BooleanSupplier stop) throws IOException {
        Bytes from = new Bytes();
        Bytes page = new Bytes();
        do {
            page.clear();
            synchronized (this) {
                frozen.scan(new Bytes().set(from), (key, value) -> {
                    if (key.compare(APPLIED) != 0) {
                        SnapshotFile.append(page, key, value);
                        from.set(key).append((byte) 0);
                    }
                    return page.length() < PAGE_BYTES;
                });
            }
            out.write(page);
        } while (page.length() >= PAGE_BYTES && !stop.getAsBoolean());
    }

    synchronized void release(Engine.Snapshot frozen) {
        frozen.close();
    }

    /**
     * Moves on to a later snapshot. That lacks the records that were deleted meanwhile, so the engine is emptied first,
     * though not before the file has been checked. The index comes last, so after a crash this starts again.
     */
    void restore(long index, Path snapshot) throws IOException {
        int[] uncommitted = {0};
        boolean[] emptied = {false};
        SnapshotFile.read(snapshot, (key, value) -> {
            if (!emptied[0]) {
                emptied[0] = true;
                removeAll();
            }
            synchronized (this) {
                engine.put(key, value);
                uncommitted[0] += key.length() + value.length();
                if (uncommitted[0] >= PAGE_BYTES) {
                    uncommitted[0] = 0;
                    engine.commit();
                }
            }
        });
        synchronized (this) {
            store.forgetSessions();
            markApplied(index);
        }
    }

    /** An engine that cannot remove has left tombstones in the snapshot, which are then written over its entries. */
    private void removeAll() {
        Bytes from = new Bytes();
        List<Bytes> keys = new ArrayList<>();
        do {
            keys.clear();
            synchronized (this) {
                engine.scan(from, (key, value) -> keys.add(new Bytes().set(key)) && keys.size() < PAGE_KEYS);
                for (Bytes key : keys) {
                    if (key.compare(APPLIED) != 0 && !engine.remove(key)) {
                        return;
                    }
                    from.set(key).append((byte) 0);
                }
                engine.commit();
            }
        } while (keys.size() == PAGE_KEYS);
    }

    private void markApplied(long index) {
        BigEndian.putLong(number.resize(Long.BYTES), 0, index);
        engine.put(APPLIED, number);
        engine.commit();
        applied = index;
    }
}
