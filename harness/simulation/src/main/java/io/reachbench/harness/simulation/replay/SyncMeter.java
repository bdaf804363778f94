package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.harness.simulation.TimesBySize;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Times the syncs that an engine makes beside its caller. It lets only as many commits be under way as there are
 * syncers, so that each sync covers one known commit, and counts the caller's wait for that apart.
 */
final class SyncMeter implements Engine {
    private static final long PARK_NANOS = 1_000_000;

    private final class Commit implements Runnable {
        Runnable onEnd = () -> {};
        int writes;
        long ticket;
        long startedAt;
        boolean underWay;
        volatile long endedAt = System.nanoTime();

        @Override
        public void run() {
            endedAt = System.nanoTime();
            onEnd.run();
            LockSupport.unpark(caller);
        }

        void await() {
            if (underWay) {
                long from = System.nanoTime();
                while (!engine.isCommitted(ticket) || endedAt - startedAt < 0) {
                    LockSupport.parkNanos(PARK_NANOS);
                }
                waitedNanos += System.nanoTime() - from;
                syncs.add(writes, endedAt - startedAt);
                underWay = false;
            }
        }
    }

    private final Engine engine;
    private final Thread caller = Thread.currentThread();
    private final Commit[] commits;
    private TimesBySize syncs = new TimesBySize();
    private int next;
    private int writes;
    private long waitedNanos;

    SyncMeter(Engine engine, int syncers) {
        this.engine = engine;
        commits = Stream.generate(Commit::new).limit(Math.max(1, syncers)).toArray(Commit[]::new);
    }

    /** The caller's total wait for earlier commits. */
    long waitedNanos() {
        return waitedNanos;
    }

    /** Waits for the commits that are under way, and returns the times since the last call. */
    TimesBySize takeSyncs() {
        for (Commit commit : commits) {
            commit.await();
        }
        TimesBySize taken = syncs;
        syncs = new TimesBySize();
        return taken;
    }

    @Override
    public long startCommit(Runnable onEnd) {
        if (writes == 0) {
            return engine.startCommit(onEnd);
        }
        Commit commit = commits[next];
        next = (next + 1) % commits.length;
        commit.await();
        commit.onEnd = onEnd;
        commit.writes = writes;
        writes = 0;
        commit.ticket = engine.startCommit(commit);
        commit.startedAt = System.nanoTime();
        commit.underWay = !engine.isCommitted(commit.ticket);
        return commit.ticket;
    }

    @Override
    public boolean isCommitted(long ticket) {
        return engine.isCommitted(ticket);
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        return engine.get(key, value);
    }

    @Override
    public void put(Bytes key, Bytes value) {
        writes++;
        engine.put(key, value);
    }

    @Override
    public boolean remove(Bytes key) {
        writes++;
        return engine.remove(key);
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        engine.scan(from, visitor);
    }

    @Override
    public Snapshot snapshot() {
        return engine.snapshot();
    }

    @Override
    public void commit() {
        engine.commit();
    }

    @Override
    public void sync() {
        engine.sync();
    }

    @Override
    public Map<String, Long> counters() {
        return engine.counters();
    }

    @Override
    public void close() {
        engine.close();
    }
}
