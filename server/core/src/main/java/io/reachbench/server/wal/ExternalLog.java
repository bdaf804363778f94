package io.reachbench.server.wal;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.server.datadir.LogFolder;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Gathers numbered commits into batches, which parallel syncers write and force. A commit joins the last batch that no
 * syncer has taken, so batches grow as the disk falls behind.
 */
final class ExternalLog {
    private static final int FULL_BATCH_BYTES = 1 << 20;
    private static final int MAX_QUEUED_BATCHES = 16;

    private static final class Batch {
        final Bytes puts = new Bytes();
        long first;
        long last;
    }

    final LogFolder folder;
    final DurableCommits commits;
    final Counters counters = new Counters();

    private final LogOptions options;
    private final Segments segments;
    private final WalThreads threads = new WalThreads(this::fail);
    private final Counter checkpoints = counters.declare(Metrics.WAL_CHECKPOINTS);

    private final Lock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private final Condition room = lock.newCondition();
    private final Condition halfFull = lock.newCondition();
    private final ArrayDeque<Batch> queue = new ArrayDeque<>();
    private final ArrayDeque<Batch> spare = new ArrayDeque<>();
    private boolean stopping;
    private volatile boolean hasCheckpointer;
    private volatile long last;

    /** Starts a log whose first commit follows {@code last}. */
    ExternalLog(LogFolder folder, LogOptions options, LogFile.Opener opener, long last, boolean replayable) {
        this.folder = folder;
        this.options = options;
        this.last = last;
        commits = new DurableCommits(last);
        segments = new Segments(folder, opener, options.limitBytes(), replayable);
        for (int i = 0; i < options.syncers(); i++) {
            SegmentWriter writer = new SegmentWriter(folder.id(), segments, opener, counters);
            threads.start("wal-syncer-" + i, () -> sync(writer));
        }
    }

    /** The number of the latest commit. */
    long last() {
        return last;
    }

    /** Adds the next commit, which the engine must already have. Waits while the queue or the log is full. */
    void append(Bytes puts) {
        lock.lock();
        try {
            while (!stopping && (queue.size() >= MAX_QUEUED_BATCHES || awaitsCheckpoint())) {
                room.awaitUninterruptibly();
            }
            commits.requireHealthy();
            long number = last + 1;
            Batch batch = queue.peekLast();
            if (batch == null || options.syncEachCommit() || batch.puts.length() + puts.length() > FULL_BATCH_BYTES) {
                batch = spare.isEmpty() ? new Batch() : spare.removeLast();
                batch.puts.clear();
                batch.first = number;
                queue.addLast(batch);
                work.signal();
            }
            batch.puts.append(puts);
            batch.last = number;
            last = number;
        } finally {
            lock.unlock();
        }
    }

    private void sync(SegmentWriter writer) {
        try (writer) {
            for (Batch batch = takeNext(null); batch != null; batch = takeNext(batch)) {
                writer.write(batch.first, batch.last, commits.durable(), batch.puts);
                commits.succeed(batch.first, batch.last);
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot write the log in " + folder.path() + ": " + FileErrors.reason(e), e);
        }
    }

    /** Takes back a written batch, and waits for the next. Returns null at the end. */
    private @Nullable Batch takeNext(@Nullable Batch written) {
        lock.lock();
        try {
            if (written != null && written.puts.length() <= FULL_BATCH_BYTES) {
                spare.addLast(written);
            }
            if (needsCheckpoint()) {
                halfFull.signal();
            }
            while (queue.isEmpty() && !stopping) {
                work.awaitUninterruptibly();
            }
            room.signalAll();
            return stopping ? null : queue.removeFirst();
        } finally {
            lock.unlock();
        }
    }

    /** Has a thread make room whenever the log is half full. {@code flush} makes the engine's entries durable. */
    void checkpointInBackground(Runnable flush) {
        hasCheckpointer = true;
        threads.start("wal-checkpoint", () -> {
            while (awaitHalfFull()) {
                flushAndRelease(flush);
            }
        });
    }

    private boolean awaitHalfFull() {
        lock.lock();
        try {
            while (!needsCheckpoint() && !stopping) {
                halfFull.awaitUninterruptibly();
            }
            return !stopping;
        } finally {
            lock.unlock();
        }
    }

    private boolean needsCheckpoint() {
        return segments.sealedBytes() >= options.limitBytes() / 2;
    }

    private boolean awaitsCheckpoint() {
        return hasCheckpointer && segments.sealedBytes() >= options.limitBytes();
    }

    /** Makes room on the caller's thread, if no thread does so in the background. */
    void checkpointIfDue(Runnable flush) {
        if (!hasCheckpointer && needsCheckpoint()) {
            flushAndRelease(flush);
        }
    }

    private void flushAndRelease(Runnable flush) {
        long covered = last;
        flush.run();
        segments.release(covered);
        checkpoints.increment();
        lock.lock();
        try {
            room.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Fails every commit that is not yet durable, and all later ones. */
    void fail(Throwable cause) {
        commits.fail(cause);
        stop();
    }

    /** Ends the threads. Commits that are still queued are never written. The files stay. */
    void close() {
        stop();
        threads.join();
    }

    private void stop() {
        lock.lock();
        try {
            stopping = true;
            work.signalAll();
            room.signalAll();
            halfFull.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
