package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.net.Address;
import io.reachbench.net.auth.Token;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.HostedRoles;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.FileChunkProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.MetadataProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc.RaftServerProtocolServiceStub;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;
import org.apache.ratis.util.MD5FileUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the leader of one real replica. */
class SnapshotOfferTest {
    private static final long TERM = 5;
    private static final RaftRpcRequestProto FROM_LEADER = RaftRpcRequestProto.newBuilder()
            .setRequestorId(RatisServer.peerId(1).toByteString())
            .setReplyId(RatisServer.peerId(0).toByteString())
            .setRaftGroupId(RaftGroupIdProto.newBuilder()
                    .setId(RaftGroupId.valueOf(new UUID(1, 0)).toByteString()))
            .build();

    @TempDir
    Path directory;

    private RaftServerProtocolServiceStub follower;
    private ManagedChannel channel;
    private HostedRoles replica;

    @BeforeEach
    void start() throws IOException {
        Settings settings = Settings.empty()
                .with("datadir", directory.toString())
                .with("engine", "memory")
                .with("raft.election", "1h")
                .with("pin", "off");
        int port = 0;
        for (int replica = 2; replica >= 0; replica--) {
            try (ServerSocket free = new ServerSocket(0)) {
                port = free.getLocalPort();
                settings = settings.with("address.server." + replica, "127.0.0.1:" + port);
            }
        }
        Token token = Token.generate();
        ClusterPlan plan = new ClusterPlan(new Raft(), settings, new CoreWorkload(settings), new Addresses(settings));
        channel = NettyChannelBuilder.forTarget(
                        new RaftAuthInterceptor(token).target(Address.of(Address.ip(Address.LOOPBACK), port)))
                .proxyDetector(target -> null)
                .usePlaintext()
                .build();
        follower = RaftServerProtocolServiceGrpc.newStub(channel);
        replica = plan.host(List.of(plan.sites().get(0)), token, 0, Optional.empty(), line -> {});
    }

    @AfterEach
    void stop() {
        channel.shutdownNow();
        try (HostedRoles stopping = replica) {
            stopping.supervise();
        }
    }

    @Test
    void aFollowerKeepsALogThatHasOvertakenTheSnapshotOfferedToIt() throws Exception {
        for (long index = 0; index < 10; index++) {
            assertThat(append(index)).isEqualTo(AppendResult.SUCCESS);
        }

        assertThatThrownBy(() -> offerSnapshot(7)).hasMessageContaining("already has entry 7");
        assertThat(offerSnapshot(7)).isEqualTo(InstallSnapshotResult.ALREADY_INSTALLED);

        assertThat(append(10)).isEqualTo(AppendResult.SUCCESS);
    }

    @Tag("slow")
    @Test
    void aReceivedSnapshotAndItsNameAreForcedBeforeRatisCutsTheLog() throws Exception {
        assertThat(append(0)).isEqualTo(AppendResult.SUCCESS);
        byte[] snapshot = snapshot();
        assertThat(send(piece(snapshot, 0, 20))).isEqualTo(InstallSnapshotResult.SUCCESS);

        List<RecordedEvent> forces = forcesDuring(() -> send(piece(snapshot, 20, snapshot.length)));

        // Ratis cuts the log after this call has returned.
        assertThat(forces)
                .filteredOn(force -> force.getStackTrace().getFrames().stream()
                        .anyMatch(frame -> frame.getMethod().getName().equals("pause")))
                .extracting(SnapshotOfferTest::fileOf)
                .containsExactly(group().resolve("received.tmp"), group().resolve("sm"));
        assertThat(group().resolve("sm/snapshot.5_40")).hasBinaryContent(snapshot);
        assertThat(append(41)).isEqualTo(AppendResult.SUCCESS);
    }

    @Test
    void aSnapshotThatArrivesDamagedIsNotKeptAndTheNextTryIs() throws Exception {
        byte[] snapshot = snapshot();
        SnapshotChunkProto.Builder damaged = piece(snapshot, 0, snapshot.length);
        damaged.getFileChunksBuilder(0).setData(ByteString.copyFrom(new byte[snapshot.length]));

        assertThatThrownBy(() -> send(damaged)).hasMessageContaining("damaged");
        assertThat(group().resolve("sm")).isEmptyDirectory();

        assertThat(send(piece(snapshot, 0, snapshot.length))).isEqualTo(InstallSnapshotResult.SUCCESS);
        assertThat(group().resolve("sm/snapshot.5_40")).hasBinaryContent(snapshot);
    }

    @Test
    void theNameOfANewSegmentIsForcedBeforeItsEntryIsAcknowledged() throws Exception {
        assertThat(forcesDuring(() -> append(0)))
                .extracting(SnapshotOfferTest::fileOf)
                .containsSubsequence(group().resolve("current/log_inprogress_0"), group().resolve("current"));
    }

    @Test
    void theNameOfAVoteIsForcedBeforeTheVoteIsGiven() throws Exception {
        RequestVoteRequestProto request = RequestVoteRequestProto.newBuilder()
                .setServerRequest(FROM_LEADER)
                .setCandidateTerm(TERM)
                .setCandidateLastEntry(TermIndex.valueOf(TERM, 0).toProto())
                .build();

        List<RecordedEvent> forces =
                forcesDuring(() -> assertThat(RaftServerProtocolServiceGrpc.newBlockingStub(channel)
                                .requestVote(request)
                                .getServerReply()
                                .getSuccess())
                        .isTrue());

        assertThat(forces)
                .extracting(SnapshotOfferTest::fileOf)
                .endsWith(group().resolve("current/raft-meta.tmp"), group().resolve("current"));
    }

    private List<RecordedEvent> forcesDuring(Callable<?> action) throws Exception {
        Path file = directory.resolve("forces.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold().withStackTrace();
            recording.start();
            action.call();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .toList();
    }

    private static Path fileOf(RecordedEvent force) {
        return Path.of(force.getString("path")).normalize();
    }

    private Path group() {
        return directory.resolve("server-000/engine/raft/" + new UUID(1, 0));
    }

    private byte[] snapshot() throws IOException {
        Path file = directory.resolve("leaders-snapshot");
        try (SnapshotFile.Writer out = new SnapshotFile.Writer(file)) {
            Bytes page = new Bytes();
            SnapshotFile.append(page, Bytes.of("key"), Bytes.of("a value of some length"));
            out.write(page);
            out.finish();
        }
        return Files.readAllBytes(file);
    }

    private static SnapshotChunkProto.Builder piece(byte[] snapshot, int from, int to) {
        return SnapshotChunkProto.newBuilder()
                .setRequestId("transfer")
                .setRequestIndex(from == 0 ? 0 : 1)
                .setTermIndex(TermIndex.valueOf(TERM, 40).toProto())
                .setDone(to == snapshot.length)
                .addFileChunks(FileChunkProto.newBuilder()
                        .setFilename("sm/snapshot.5_40")
                        .setOffset(from)
                        .setData(ByteString.copyFrom(snapshot, from, to - from))
                        .setDone(to == snapshot.length)
                        .setFileDigest(ByteString.copyFrom(MD5FileUtil.newMD5().digest(snapshot))));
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
        return send(SnapshotChunkProto.newBuilder()
                .setRequestId("first-piece")
                .setTermIndex(TermIndex.valueOf(TERM, index).toProto()));
    }

    private InstallSnapshotResult send(SnapshotChunkProto.Builder piece) throws Exception {
        InstallSnapshotRequestProto request = InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(FROM_LEADER)
                .setLeaderTerm(TERM)
                .setSnapshotChunk(piece)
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
