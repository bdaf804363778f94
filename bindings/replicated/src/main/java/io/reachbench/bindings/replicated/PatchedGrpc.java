package io.reachbench.bindings.replicated;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcFactory;
import org.apache.ratis.grpc.server.GrpcLogAppender;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.jspecify.annotations.Nullable;

/**
 * Ratis's gRPC transport, without three ways in which a leader of Ratis 3.2.2 loses a follower for good.
 * Ratis loads this class by its name.
 */
public final class PatchedGrpc implements RpcType {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long RESTART_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    @Override
    public String name() {
        return PatchedGrpc.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
        return new GrpcFactory(parameters) {
            @Override
            public LogAppender newLogAppender(RaftServer.Division server, LeaderState state, FollowerInfo follower) {
                return new Appender(server, state, follower);
            }
        };
    }

    private static final class Appender extends GrpcLogAppender {
        Appender(RaftServer.Division server, LeaderState state, FollowerInfo follower) {
            super(server, state, follower);
        }

        /**
         * A follower that gets a snapshot while it is still appending fails. Unanswered appends time out, which bounds this.
         *
         * <p>A leader that steps down holds its group's lock for up to 5 s while it waits for this thread. Each piece of a
         * snapshot needs that lock, so beginning one then would keep the replica from voting for all that time.
         */
        @Override
        public @Nullable SnapshotInfo shouldInstallSnapshot() {
            while (hasPendingDataRequests() && isRunning() && neededSnapshot() != null) {
                LockSupport.parkNanos(POLL_NANOS);
            }
            return isRunning() ? neededSnapshot() : null;
        }

        /**
         * A follower that needs the log's very first entry cannot be sent it, because the term of the one before is gone.
         * That is a dead leader's usual state: its successor's first entry begins a segment, and logs are cut at those.
         */
        private @Nullable SnapshotInfo neededSnapshot() {
            long next = getFollower().getNextIndex();
            if (next > 0
                    && next == getRaftLog().getStartIndex()
                    && next != getFollower().getSnapshotIndex() + 1) {
                SnapshotInfo snapshot = getServer().getStateMachine().getLatestSnapshot();
                if (snapshot != null && snapshot.getIndex() >= next) {
                    return snapshot;
                }
            }
            return super.shouldInstallSnapshot();
        }

        /** The log may be cut while an append is being put together. Ratis means to start afresh then, but never does. */
        @Override
        public void run() throws IOException {
            try {
                super.run();
            } catch (IOException | RuntimeException e) {
                LockSupport.parkNanos(RESTART_NANOS);
                if (isRunning()) {
                    getLeaderState().restart(this);
                }
                throw e;
            }
        }
    }
}
