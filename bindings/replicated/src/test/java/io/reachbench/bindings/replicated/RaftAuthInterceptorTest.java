package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.auth.Token;
import java.nio.file.Path;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.Status;
import org.apache.ratis.thirdparty.io.grpc.StatusRuntimeException;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftAuthInterceptorTest {
    @Test
    void aCallNeedsTheTokenAndAReplicaThatHasOpenedItsGroups(@TempDir Path folder) {
        Token token = Token.generate();
        try (RatisServer consensus = new RatisServer(Settings.empty(), token, 0, Address.LOOPBACK, folder, List.of())) {
            long address = consensus.address();
            assertThat(call(token, address)).hasMessage("UNAVAILABLE: starting");

            consensus.join(List.of(), warning -> {});
            assertThat(call(Token.generate(), address).getStatus().getCode()).isEqualTo(Status.Code.UNAUTHENTICATED);
            assertThat(call(Token.NONE, address).getStatus().getCode()).isEqualTo(Status.Code.UNAUTHENTICATED);
            // Ratis itself answers that it has no such group.
            assertThat(call(token, address).getStatus().getCode()).isEqualTo(Status.Code.INTERNAL);
        }
    }

    private static StatusRuntimeException call(Token token, long address) {
        ManagedChannel channel = NettyChannelBuilder.forTarget(new RaftAuthInterceptor(token).target(address))
                .proxyDetector(target -> null)
                .usePlaintext()
                .build();
        try {
            return org.assertj.core.api.Assertions.catchThrowableOfType(
                    StatusRuntimeException.class,
                    () -> RaftServerProtocolServiceGrpc.newBlockingStub(channel)
                            .requestVote(RequestVoteRequestProto.getDefaultInstance()));
        } finally {
            channel.shutdownNow();
        }
    }
}
