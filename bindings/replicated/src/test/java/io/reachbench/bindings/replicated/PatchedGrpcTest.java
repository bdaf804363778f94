package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PatchedGrpcTest {
    @TempDir
    Path directory;

    private volatile SnapshotInfo latest;

    @Test
    void anAppenderThatWasStoppedBeginsNoSnapshot() throws Exception {
        RaftPeer self = RaftPeer.newBuilder().setId("leader").build();
        RaftGroup group = RaftGroup.valueOf(RaftGroupId.randomId(), self);
        try (RaftServer server = serverOf(group, self)) {
            server.start();
            RaftServer.Division leader = server.getDivision(group.getGroupId());
            while (!leader.getInfo().isLeaderReady()) {
                Thread.sleep(10);
            }
            latest = new SingleFileSnapshotInfo(
                    new FileInfo(directory.resolve("snapshot"), null), TermIndex.valueOf(1, 0));
            LogAppender appender = appenderToNewFollower(leader);
            assertThat(appender.shouldInstallSnapshot()).isSameAs(latest);

            var unused = appender.stopAsync();

            assertThat(appender.shouldInstallSnapshot()).isNull();
        }
    }

    private RaftServer serverOf(RaftGroup group, RaftPeer self) throws Exception {
        RaftProperties properties = new RaftProperties();
        GrpcConfigKeys.Server.setHost(properties, "127.0.0.1");
        RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
        return RaftServer.newBuilder()
                .setServerId(self.getId())
                .setGroup(group)
                .setProperties(properties)
                .setStateMachine(new BaseStateMachine() {
                    @Override
                    public SnapshotInfo getLatestSnapshot() {
                        return latest;
                    }
                })
                .build();
    }

    private static LogAppender appenderToNewFollower(RaftServer.Division leader) {
        RaftPeer peer = RaftPeer.newBuilder().setId("follower").build();
        FollowerInfo follower = answering(
                FollowerInfo.class,
                Map.of(
                        "getName",
                        "follower",
                        "getId",
                        peer.getId(),
                        "getNextIndex",
                        0L,
                        "hasAttemptedToInstallSnapshot",
                        false));
        LeaderState state = answering(LeaderState.class, Map.of("isFollowerBootstrapping", true));
        return ServerFactory.cast(new PatchedGrpc().newFactory(new Parameters()))
                .newLogAppender(leader, state, follower);
    }

    private static <T> T answering(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> answers.get(method.getName())));
    }
}
