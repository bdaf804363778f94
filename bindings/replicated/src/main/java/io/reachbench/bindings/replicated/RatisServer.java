package io.reachbench.bindings.replicated;

import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.files.Directories;
import io.reachbench.net.Address;
import io.reachbench.net.auth.Token;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.util.ExitUtils;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/**
 * One replica's Ratis server.
 *
 * <p>Ratis would store the peers' addresses in the log, and a local run has other ports each time. So the groups are made
 * of names alone, and the transport is told the addresses first, which it then keeps.
 */
final class RatisServer implements AutoCloseable {
    /** Holds the largest {@link LogEntry}. */
    private static final SizeInBytes APPEND_BYTES = SizeInBytes.valueOf("2MB");

    private static final long MAX_SEGMENT_BYTES = 4 << 20;
    private static final String PEER_PREFIX = "replica-";

    private final int index;
    private final Path directory;
    private final List<GroupStateMachine> machines;
    private final RaftProperties properties = new RaftProperties();
    private final RaftAuthInterceptor auth;
    private final RaftServer server;
    private final long address;

    /** Listens, and has no groups yet. */
    RatisServer(
            Settings settings, Token token, int index, long wanted, Path directory, List<GroupStateMachine> machines) {
        this.index = index;
        this.directory = directory;
        this.machines = machines;
        auth = new RaftAuthInterceptor(token);
        // Ratis ends the process if it cannot listen or its log fails. It throws instead after this.
        ExitUtils.disableSystemExit();
        RaftConfigKeys.Rpc.setType(properties, new PatchedGrpc());
        GrpcConfigKeys.Server.setHost(
                properties, Address.toSocketAddress(wanted).getAddress().getHostAddress());
        GrpcConfigKeys.Server.setPort(properties, Address.port(wanted));
        // Ratis would open the groups that it finds, and one that crashed before its first entry would have no peers.
        RaftServerConfigKeys.setStorageDir(
                properties, List.of(directory.resolve("none").toFile()));
        tuneElections(settings.get(ReplicaSettings.ELECTION));
        tuneLog(settings);
        try {
            server = RaftServer.newBuilder()
                    .setServerId(peerId(index))
                    .setProperties(properties)
                    .setParameters(auth.parameters(new SnapshotOffer(), new DurableVotes(this::machineOf)))
                    .setStateMachineRegistry(this::machineOf)
                    .build();
            server.start();
        } catch (IOException | RuntimeException e) {
            throw new RunFailedException("cannot listen for Raft on TCP " + Address.text(wanted) + ": " + reason(e), e);
        }
        address = Address.of(
                Address.ip(wanted), server.getServerRpc().getInetSocketAddress().getPort());
    }

    private void tuneElections(Duration election) {
        TimeDuration least = TimeDuration.valueOf(election.toMillis(), TimeUnit.MILLISECONDS);
        RaftServerConfigKeys.Rpc.setTimeoutMin(properties, least);
        RaftServerConfigKeys.Rpc.setTimeoutMax(properties, least.multiply(2));
        // The default of 10 s would keep a leader that lost its majority out of the next election,
        // though it may be the only replica with the whole log.
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, least.multiply(2));
        // A replica that was paused for a minute would otherwise close.
        RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(365, TimeUnit.DAYS));
        // The default backs off to 5 s, which a returning replica would wait for.
        RaftServerConfigKeys.Log.Appender.setRetryPolicy(properties, "10ms,10, 100ms," + Integer.MAX_VALUE);
    }

    private void tuneLog(Settings settings) {
        SizeInBytes segment =
                SizeInBytes.valueOf(Math.min(MAX_SEGMENT_BYTES, settings.get(ReplicaSettings.LOG_SIZE) / 4));
        RaftServerConfigKeys.Log.setUnsafeFlushEnabled(properties, !settings.get(ReplicaSettings.SYNC));
        // Each commit would append, and force, a second entry.
        RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
        // The default holds each append back for a millisecond. Entries are batches already.
        RaftServerConfigKeys.Log.Appender.setWaitTimeMin(properties, TimeDuration.ZERO);
        // Ratis's sizes suit one group in a process of its own. Here 18 may share a small heap.
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, APPEND_BYTES);
        RaftServerConfigKeys.Log.setWriteBufferSize(properties, SizeInBytes.valueOf(APPEND_BYTES.getSize() + 8));
        RaftServerConfigKeys.Log.Appender.setSnapshotChunkSizeMax(properties, APPEND_BYTES);
        RaftServerConfigKeys.Log.setSegmentSizeMax(properties, segment);
        RaftServerConfigKeys.Log.setPreallocatedSize(properties, segment);
        RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 1);
        RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
        // Sessions recognise a retry, so nothing is ever looked up in this.
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, TimeDuration.ONE_SECOND);
    }

    private GroupStateMachine machineOf(RaftGroupId id) {
        return machines.get((int) id.getUuid().getLeastSignificantBits());
    }

    long address() {
        return address;
    }

    /** Opens each group's log and restores its state. */
    List<RaftGroupReplica> join(List<PeerAddress> peers, Consumer<String> warnings) {
        List<RaftPeer> members = new ArrayList<>();
        for (PeerAddress peer : peers) {
            RaftPeer.Builder member = RaftPeer.newBuilder().setId(peerId(members.size()));
            members.add(member.build());
            server.getServerRpc()
                    .addRaftPeers(member.setAddress(auth.target(peer.tcp())).build());
        }
        RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
        List<RaftGroupReplica> groups = new ArrayList<>();
        try {
            for (GroupStateMachine machine : machines) {
                RaftGroupId id = RaftGroupId.valueOf(new UUID(1, groups.size()));
                Path ofGroup = directory.resolve(id.getUuid().toString());
                TornTail.cut(ofGroup.resolve(RaftStorageDirectory.CURRENT_DIR_NAME), warnings);
                Directories.create(ofGroup);
                RaftClientReply reply = server.groupManagement(GroupManagementRequest.newAdd(
                        ClientId.randomId(), server.getId(), 0, RaftGroup.valueOf(id, members), false));
                if (!reply.isSuccess()) {
                    throw reply.getException();
                }
                Directories.force(ofGroup);
                groups.add(new RaftGroupReplica(groups.size(), index, server.getDivision(id), machine));
            }
        } catch (IOException | RuntimeException e) {
            throw new RunFailedException("cannot open the Raft log in " + directory + ": " + reason(e), e);
        }
        auth.open();
        return groups;
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException e) {
            throw new RunFailedException("cannot close the Raft log in " + directory + ": " + reason(e), e);
        }
    }

    static RaftPeerId peerId(int replica) {
        return RaftPeerId.valueOf(PEER_PREFIX + replica);
    }

    /** Ratis wraps a cause several times over. */
    static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !(root instanceof RunFailedException)) {
            root = root.getCause();
        }
        return root.getMessage() == null ? root.toString() : root.getMessage();
    }
}
