package io.reachbench.bindings.replicated;

import io.reachbench.api.RunFailedException;
import io.reachbench.files.AtomicFiles;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * Ratis's view of a {@link GroupState}. Ratis would take snapshots on the thread that applies entries, and count entries to
 * time them. So this takes them in the background, by bytes, and then has Ratis cut the log.
 */
final class GroupStateMachine extends BaseStateMachine {
    /** The one before the latest may still be on its way to a follower. */
    private static final SnapshotRetentionPolicy KEEP_TWO = new SnapshotRetentionPolicy() {
        @Override
        public int getNumSnapshotsRetained() {
            return 2;
        }
    };

    /** What is known once Ratis has opened the group's directory. */
    private record GroupFiles(Path root, RaftDirectory log, ReceivedSnapshot received) {}

    private static final long IDLE_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MAX_IDLE_POLLS = 2400;

    private final GroupState state;
    private final SnapshotScheduler snapshots;
    private final long logLimitBytes;
    private final boolean forcesLog;
    private final Consumer<String> log;
    private final Consumer<Throwable> onFailure;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage() {
        /** After a leader's last piece Ratis replaces this directory, which must not be the one with the snapshots. */
        @Override
        public File getSnapshotDir() {
            return Objects.requireNonNull(files).root().resolve("unused").toFile();
        }
    };
    private final Counters counters = new Counters();
    private final Counter entries = counters.declare(Metrics.LOG_ENTRIES);
    private final Counter entryBytes = counters.declare(Metrics.LOG_BYTES);
    private final Counter termsLed = counters.declare(Metrics.TERMS_LED);
    private final Counter written = counters.declare(Metrics.RAFT_SNAPSHOTS_WRITTEN);
    private final Counter installed = counters.declare(Metrics.RAFT_SNAPSHOTS_INSTALLED);
    private volatile @Nullable GroupFiles files;
    private long bytesSinceSnapshot;
    private volatile long snapshotBytes;
    private volatile boolean snapshotting;

    GroupStateMachine(
            GroupState state,
            SnapshotScheduler snapshots,
            long logLimitBytes,
            boolean forcesLog,
            Consumer<String> log,
            Consumer<Throwable> onFailure) {
        this.state = state;
        this.snapshots = snapshots;
        this.logLimitBytes = logLimitBytes;
        this.forcesLog = forcesLog;
        this.log = log;
        this.onFailure = onFailure;
    }

    GroupState state() {
        return state;
    }

    Map<String, Long> counters() {
        return counters.read();
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        Path root = raftStorage.getStorageDir().getRoot().toPath();
        files = new GroupFiles(
                root,
                new RaftDirectory(raftStorage.getStorageDir().getCurrentDir().toPath()),
                new ReceivedSnapshot(root.resolve("received.tmp")));
        storage.init(raftStorage);
        getLifeCycle().startAndTransition(this::catchUpWithSnapshot, IOException.class);
    }

    /** Called for each piece of a leader's snapshot. */
    @Override
    public void pause() {
        if (getLifeCycleState() != LifeCycle.State.PAUSED || isReloading()) {
            awaitIdleLog();
        }
        SnapshotOffer.declineIfIn(division().getRaftLog());
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
        SnapshotChunkProto piece = SnapshotOffer.piece();
        ReceivedSnapshot received = Objects.requireNonNull(files).received();
        try {
            if (received.add(piece)) {
                store(received.file(), TermIndex.valueOf(piece.getTermIndex()));
            }
        } catch (IOException e) {
            onFailure.accept(e);
            throw new UncheckedIOException(e);
        }
    }

    /** Ratis calls this before it forces the log, and so before it acknowledges an entry. */
    @Override
    public CompletableFuture<Void> flush(long index) {
        if (forcesLog) {
            forceLogDirectory();
        }
        return super.flush(index);
    }

    void forceLogDirectory() {
        try {
            Objects.requireNonNull(files).log().forceIfChanged();
        } catch (IOException e) {
            onFailure.accept(e);
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Ratis 3.2.2 installs a snapshot while it may still be appending entries that it has accepted, or loading the snapshot
     * before, and either closes the group. It takes no more of them while this waits.
     */
    private void awaitIdleLog() {
        RaftLog raftLog = division().getRaftLog();
        long seen = -1;
        for (int polls = 0; polls < MAX_IDLE_POLLS; polls++) {
            long next = raftLog.getNextIndex();
            if (next == seen && raftLog.getFlushIndex() >= next - 1 && !isReloading()) {
                return;
            }
            seen = next;
            LockSupport.parkNanos(IDLE_POLL_NANOS);
        }
    }

    private boolean isReloading() {
        return getLifeCycleState() == LifeCycle.State.STARTING
                || getLastAppliedTermIndex().getIndex()
                        < division().getRaftLog().getSnapshotIndex();
    }

    private RaftServer.Division division() {
        return Uncheck.apply(getServer().join()::getDivision, getGroupId());
    }

    /** Ratis closes a group that has failed and goes on with the others, which would leave a replica that only seems up. */
    @Override
    public void close() {
        onFailure.accept(new RunFailedException("Ratis has closed it, after an error in its log or its snapshot"));
    }

    @Override
    public void reinitialize() throws IOException {
        try {
            getLifeCycle().startAndTransition(this::catchUpWithSnapshot, IOException.class);
        } catch (IOException | RuntimeException e) {
            onFailure.accept(e);
            throw e;
        }
        installed.increment();
        log.accept("caught up from the leader's snapshot of entry " + state.applied());
    }

    private void catchUpWithSnapshot() throws IOException {
        SingleFileSnapshotInfo latest = storage.loadLatestSnapshot();
        if (latest == null) {
            return;
        }
        if (state.applied() < latest.getIndex()) {
            state.restore(latest.getIndex(), latest.getFile().getPath());
        }
        setLastAppliedTermIndex(latest.getTermIndex());
        snapshotBytes = Files.size(latest.getFile().getPath());
        bytesSinceSnapshot = 0;
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return storage;
    }

    /** The replies go into the proposer's own calls. Ratis would keep a returned one for its retries. */
    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        TermIndex position = TermIndex.valueOf(transaction.getLogEntry());
        ByteString content = transaction.getStateMachineLogEntry().getLogData();
        RaftClientRequest request = transaction.getClientRequest();
        try {
            if (request != null && request.getMessage() instanceof LogEntry own) {
                state.apply(position.getIndex(), own.takeCalls(), true);
            } else {
                state.apply(position.getIndex(), LogEntry.parse(content), false);
            }
            updateLastAppliedTermIndex(position);
            entries.increment();
            entryBytes.add(content.size());
            bytesSinceSnapshot += content.size();
            if (!snapshotting
                    && bytesSinceSnapshot >= Math.max(logLimitBytes, snapshotBytes)
                    && state.applied() == position.getIndex()) {
                snapshotting = true;
                bytesSinceSnapshot = 0;
                snapshots.take(state, file -> publish(file, position), onFailure);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            onFailure.accept(e);
            throw e;
        }
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    private void publish(Path temporary, TermIndex position) throws IOException {
        snapshotBytes = Files.size(temporary);
        store(temporary, position);
        var unused = division().getRaftLog().purge(position.getIndex());
        written.increment();
        snapshotting = false;
    }

    /** Gives a complete, forced snapshot its final name. Only once that name is on the disk too may anything older go. */
    private void store(Path temporary, TermIndex position) throws IOException {
        Path file =
                storage.getSnapshotFile(position.getTerm(), position.getIndex()).toPath();
        // Ratis holds this while it takes a piece of a leader's snapshot.
        synchronized (division()) {
            AtomicFiles.rename(temporary, file);
            storage.loadLatestSnapshot();
            storage.cleanupOldSnapshots(KEEP_TWO);
        }
    }

    @Override
    public void notifyLeaderReady() {
        termsLed.increment();
        log.accept("leads");
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        onFailure.accept(cause);
    }
}
