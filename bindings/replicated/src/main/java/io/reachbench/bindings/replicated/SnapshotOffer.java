package io.reachbench.bindings.replicated;

import java.util.Objects;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.thirdparty.io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import org.apache.ratis.thirdparty.io.grpc.Metadata;
import org.apache.ratis.thirdparty.io.grpc.ServerCall;
import org.apache.ratis.thirdparty.io.grpc.ServerCallHandler;
import org.apache.ratis.thirdparty.io.grpc.ServerInterceptor;

/**
 * Lets a follower decline a snapshot that its log has overtaken, as it can when appends were still on their way. Ratis 3.2.2
 * would install it and move the log's writer back to it, and the next append would close the group.
 *
 * <p>Ratis does not tell a state machine which snapshot is coming, so this notes each piece for the thread that
 * handles the message. Ratis gets the piece without its bytes, which are a {@link ReceivedSnapshot}'s to write.
 */
final class SnapshotOffer implements ServerInterceptor {
    private static final ThreadLocal<SnapshotChunkProto> OFFERED = new ThreadLocal<>();

    /** The piece that this thread is handling. */
    static SnapshotChunkProto piece() {
        return Objects.requireNonNull(OFFERED.get());
    }

    /**
     * A snapshot holds only committed entries, so a log that has its last one is committed that far. Once that is recorded,
     * Ratis answers the leader's next try with "already installed".
     */
    static void declineIfIn(RaftLog log) {
        TermIndex last = TermIndex.valueOf(piece().getTermIndex());
        if (log.contains(last)) {
            log.updateCommitIndex(last.getIndex(), last.getTerm(), false);
            throw new IllegalStateException("the log already has entry " + last.getIndex());
        }
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            @Override
            public void onMessage(Q message) {
                if (!(message instanceof InstallSnapshotRequestProto request)) {
                    super.onMessage(message);
                    return;
                }
                OFFERED.set(request.getSnapshotChunk());
                @SuppressWarnings("unchecked") // The message that it is made from is a Q.
                Q emptied = (Q) request.toBuilder()
                        .setSnapshotChunk(request.getSnapshotChunk().toBuilder().clearFileChunks())
                        .build();
                try {
                    super.onMessage(emptied);
                } finally {
                    OFFERED.remove();
                }
            }
        };
    }
}
