package io.reachbench.bindings.replicated;

import io.reachbench.net.Address;
import io.reachbench.net.auth.Token;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.thirdparty.io.grpc.Metadata;
import org.apache.ratis.thirdparty.io.grpc.ServerCall;
import org.apache.ratis.thirdparty.io.grpc.ServerCallHandler;
import org.apache.ratis.thirdparty.io.grpc.ServerInterceptor;
import org.apache.ratis.thirdparty.io.grpc.Status;

/**
 * Refuses a Raft call that does not show the cluster's token, or that comes before the replica has opened its groups.
 *
 * <p>Ratis 3.2.2 would begin to install a snapshot into a group that is still starting, which then fails to start.
 *
 * <p>Ratis lets nobody add a header to its calls, so a token that
 * is derived from the cluster's travels as the user's part of the peer's address, which gRPC sends as the authority.
 */
final class RaftAuthInterceptor implements ServerInterceptor {
    private final Token raftToken;
    private volatile boolean open;

    RaftAuthInterceptor(Token ofCluster) {
        raftToken = ofCluster.derive("raft");
    }

    /** What Ratis must be given as a peer's address. */
    String target(long address) {
        return raftToken.isSet() ? "dns:///" + raftToken.secret() + "@" + Address.text(address) : Address.text(address);
    }

    /** For the server that this is to guard. The calls that it admits go on to {@code inner}. */
    Parameters parameters(ServerInterceptor... inner) {
        Parameters parameters = new Parameters();
        GrpcConfigKeys.Server.setServicesCustomizer(parameters, (builder, types) -> {
            Stream.of(inner).forEach(builder::intercept);
            return builder.intercept(this);
        });
        return parameters;
    }

    void open() {
        open = true;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        String authority = Objects.requireNonNullElse(call.getAuthority(), "");
        boolean admitted = raftToken.admits(authority.substring(0, Math.max(0, authority.indexOf('@'))));
        if (admitted && open) {
            return next.startCall(call, headers);
        }
        call.close(
                admitted
                        ? Status.UNAVAILABLE.withDescription("starting")
                        : Status.UNAUTHENTICATED.withDescription("wrong token"),
                new Metadata());
        return new ServerCall.Listener<>() {};
    }
}
