package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.net.Address;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.cluster.ClusterPlan;
import io.reachbench.net.control.Token;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.MetadataProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc.RaftServerProtocolServiceStub;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the leader of one real replica. */
class SnapshotOfferTest {
    private static final long TERM = 5;
    private static final RaftRpcRequestProto FROM_LEADER = RaftRpcRequestProto.newBuilder()
            .setRequestorId(Consensus.peerId(1).toByteString())
            .setReplyId(Consensus.peerId(0).toByteString())
            .setRaftGroupId(RaftGroupIdProto.newBuilder()
                    .setId(RaftGroupId.valueOf(new UUID(1, 0)).toByteString()))
            .build();

    private RaftServerProtocolServiceStub follower;

    @Test
    void aFollowerKeepsALogThatHasOvertakenTheSnapshotOfferedToIt(@TempDir Path directory) throws Exception {
        Settings settings = Settings.empty()
                .with("datadir", directory.toString())
                .with("engine", "memory")
                .with("pin", "off");
        int port = 0;
        for (int replica = 2; replica >= 0; replica--) {
            try (ServerSocket free = new ServerSocket(0)) {
                port = free.getLocalPort();
                settings = settings.with("address.server." + replica, "127.0.0.1:" + port);
            }
        }
        Token token = Token.generate();
        ClusterPlan plan = new Raft().plan(settings, new CoreWorkload(settings), new Addresses(settings));
        ManagedChannel channel = NettyChannelBuilder.forTarget(
                        new RaftGate(token).target(Address.of(Address.ip(Address.LOOPBACK), port)))
                .proxyDetector(target -> null)
                .usePlaintext()
                .build();
        follower = RaftServerProtocolServiceGrpc.newStub(channel);
        try (ClusterPlan.Hosted replica = plan.host(List.of(plan.sites().get(0)), token, 0, line -> {})) {
            for (long index = 0; index < 10; index++) {
                assertThat(append(index)).isEqualTo(AppendResult.SUCCESS);
            }

            assertThatThrownBy(() -> offerSnapshot(7)).hasMessageContaining("already has entry 7");
            assertThat(offerSnapshot(7)).isEqualTo(InstallSnapshotResult.ALREADY_INSTALLED);

            assertThat(append(10)).isEqualTo(AppendResult.SUCCESS);
            replica.supervise();
        } finally {
            channel.shutdownNow();
        }
    }

    private AppendResult append(long index) throws Exception {
        AppendEntriesRequestProto.Builder request = AppendEntriesRequestProto.newBuilder()
                .setServerRequest(FROM_LEADER)
                .setLeaderTerm(TERM)
                .setLeaderCommit(-1)
                .addEntries(LogEntryProto.newBuilder()
                        .setTerm(TERM)
                        .setIndex(index)
                        .setMetadataEntry(MetadataProto.getDefaultInstance()));
        if (index > 0) {
            request.setPreviousLog(TermIndex.valueOf(TERM, index - 1).toProto());
        }
        AppendEntriesReplyProto reply = exchange(request.build(), follower::appendEntries);
        return reply.getResult();
    }

    private InstallSnapshotResult offerSnapshot(long index) throws Exception {
        InstallSnapshotRequestProto request = InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(FROM_LEADER)
                .setLeaderTerm(TERM)
                .setSnapshotChunk(SnapshotChunkProto.newBuilder()
                        .setRequestId("first-piece")
                        .setTermIndex(TermIndex.valueOf(TERM, index).toProto()))
                .build();
        InstallSnapshotReplyProto reply = exchange(request, follower::installSnapshot);
        return reply.getResult();
    }

    private static <Q, R> R exchange(Q request, Function<StreamObserver<R>, StreamObserver<Q>> method)
            throws Exception {
        CompletableFuture<R> reply = new CompletableFuture<>();
        StreamObserver<Q> requests = method.apply(new StreamObserver<>() {
            @Override
            public void onNext(R value) {
                reply.complete(value);
            }

            @Override
            public void onError(Throwable failure) {
                reply.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {
                reply.completeExceptionally(new AssertionError("no reply"));
            }
        });
        requests.onNext(request);
        R answer = reply.get();
        requests.onCompleted();
        return answer;
    }
}
