package io.reachbench.server.wal;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.datadir.LogFolder;
import io.reachbench.server.engine.base.EngineSnapshot;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

/**
 * A handle on an engine whose own log is off, with an {@link ExternalLog} beside it. Puts wait here, and then go to the
 * engine and to the log under one lock, so both have the commits of all handles in the same order. After a crash the
 * engine has some prefix of them and knows which. It may be ahead of the log, with writes that were not acknowledged.
 *
 * <p>An engine that keeps no data is never replayed into, so it gets each put at once, and may refuse it.
 */
final class LoggedEngine implements Engine {
    private static final int FILTER_BITS = 1 << 14;

    /** Nothing is stored under it. */
    private static final Bytes UNUSED_KEY = Bytes.of("\0W?");

    /** What the handles have in common. Its monitor orders their commits. */
    private static final class Shared {
        final ExternalLog log;
        final boolean keepsData;
        final List<LoggedEngine> shares = new CopyOnWriteArrayList<>();
        final AtomicLong numberPuts = new AtomicLong();
        final AtomicLong probeRemovals = new AtomicLong();
        Optional<Engine> checkpointHandle = Optional.empty();

        Shared(ExternalLog log, boolean keepsData) {
            this.log = log;
            this.keepsData = keepsData;
        }
    }

    private final Engine engine;
    private final Shared shared;
    private final ExternalLog log;
    private final boolean isOwner;
    private final Runnable flush;
    private final Counter waitNanos;
    private final LogRecords pending = new LogRecords();

    /** Has a bit for the key of each pending put. A get that finds its bit has them applied first. */
    private final BitSet pendingKeys = new BitSet(FILTER_BITS);

    private final CRC32C hash = new CRC32C();
    private long ticket;
    private boolean engineRemoves;
    private boolean closed;

    private LoggedEngine(Engine engine, Shared shared, boolean isOwner) {
        this.engine = engine;
        this.shared = shared;
        this.isOwner = isOwner;
        log = shared.log;
        flush = engine::sync;
        waitNanos = log.counters.declare(Metrics.ENGINE_WAL_NANOS);
    }

    /** Starts a log in an empty folder. Closing the result closes {@code engine}. */
    static Engine around(
            Engine engine, boolean keepsData, LogFolder folder, LogOptions options, LogFile.Opener opener) {
        long last = keepsData ? LogRecords.lastAppliedTo(engine) : 0;
        Shared shared = new Shared(new ExternalLog(folder, options, opener, last, keepsData), keepsData);
        if (keepsData) {
            shared.checkpointHandle = engine.share();
            shared.checkpointHandle.ifPresent(handle -> shared.log.checkpointInBackground(handle::sync));
        }
        return new LoggedEngine(engine, shared, true);
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        if (shared.keepsData && !pending.isEmpty() && pendingKeys.get(bitOf(key))) {
            publish();
        }
        return engine.get(key, value);
    }

    @Override
    public void put(Bytes key, Bytes value) {
        requireWritable(key, value.length());
        if (shared.keepsData) {
            pendingKeys.set(bitOf(key));
        } else {
            engine.put(key, value);
        }
        pending.add(key, value);
    }

    @Override
    public boolean remove(Bytes key) {
        requireWritable(key, 0);
        if (!(shared.keepsData ? engineRemoves() : engine.remove(key))) {
            return false;
        }
        pendingKeys.set(bitOf(key));
        pending.addRemoval(key);
        return true;
    }

    /** Whether the engine supports removal. It gets the real one only at the commit, so this tries an unused key. */
    private boolean engineRemoves() {
        if (!engineRemoves && engine.remove(UNUSED_KEY)) {
            engineRemoves = true;
            shared.probeRemovals.incrementAndGet();
        }
        return engineRemoves;
    }

    private void requireWritable(Bytes key, int valueLength) {
        if (closed) {
            throw new IllegalStateException("the engine is closed");
        }
        log.commits.requireHealthy();
        pending.requireRoom(key, valueLength);
    }

    private int bitOf(Bytes key) {
        hash.reset();
        hash.update(key.array(), 0, key.length());
        return (int) hash.getValue() & (FILTER_BITS - 1);
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        publish();
        engine.scan(from, withoutNumber(from, visitor));
    }

    @Override
    public Snapshot snapshot() {
        publish();
        Snapshot snapshot = engine.snapshot();
        return new EngineSnapshot(
                (from, visitor) -> snapshot.scan(from, withoutNumber(from, visitor)), snapshot::close);
    }

    private static Visitor withoutNumber(Bytes from, Visitor visitor) {
        return from.compare(LogRecords.NUMBER_KEY) > 0
                ? visitor
                : (key, value) -> key.compare(LogRecords.NUMBER_KEY) == 0 || visitor.visit(key, value);
    }

    /** Puts that fail stay pending, so no later commit can succeed without them. */
    private void publish() {
        if (pending.isEmpty()) {
            return;
        }
        synchronized (shared) {
            log.commits.requireHealthy();
            long number = log.last() + 1;
            try {
                if (shared.keepsData) {
                    pending.applyTo(engine, number);
                    shared.numberPuts.incrementAndGet();
                } else {
                    engine.commit();
                }
                long start = System.nanoTime();
                log.checkpointIfDue(flush);
                log.append(pending.bytes);
                waitNanos.add(System.nanoTime() - start);
            } catch (RuntimeException e) {
                log.fail(e);
                throw e;
            }
            ticket = number;
        }
        pending.bytes.clear();
        pendingKeys.clear();
    }

    @Override
    public long startCommit(Runnable onEnd) {
        publish();
        log.commits.whenEnded(ticket, onEnd);
        return ticket;
    }

    @Override
    public boolean isCommitted(long asked) {
        return log.commits.isCommitted(asked);
    }

    @Override
    public void commit() {
        publish();
        await(ticket);
    }

    @Override
    public void sync() {
        publish();
        await(log.last());
    }

    private void await(long awaited) {
        if (!log.commits.isCommitted(awaited)) {
            long start = System.nanoTime();
            log.commits.await(awaited);
            waitNanos.add(System.nanoTime() - start);
        }
    }

    @Override
    public Optional<Engine> share() {
        return engine.share().map(inner -> {
            LoggedEngine handle = new LoggedEngine(inner, shared, false);
            shared.shares.add(handle);
            return handle;
        });
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> totals = new LinkedHashMap<>(engine.counters());
        if (isOwner) {
            totals.computeIfPresent(Metrics.ENGINE_PUTS.name(), (name, puts) -> puts - shared.numberPuts.get());
            totals.computeIfPresent(
                    Metrics.ENGINE_REMOVALS.name(), (name, removals) -> removals - shared.probeRemovals.get());
            log.counters.read().forEach((name, value) -> totals.merge(name, value, Long::sum));
        }
        return totals;
    }

    /** The log is removed only once the engine has everything. After a failure it stays for the next start. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (engine) {
            if (isOwner) {
                closeLog();
            } else {
                shared.shares.remove(this);
                commit();
            }
        }
    }

    private void closeLog() {
        try {
            shared.shares.forEach(LoggedEngine::close);
            sync();
        } finally {
            log.close();
            shared.checkpointHandle.ifPresent(Engine::close);
            if (!shared.keepsData) {
                log.folder.remove();
            }
        }
        log.commits.requireHealthy();
        if (shared.keepsData) {
            engine.sync();
            log.folder.remove();
        }
    }
}
