package io.reachbench.bindings.replicated;

import io.reachbench.protocol.batch.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** One Raft group as one replica sees it. Any thread may call it. */
final class RaftGroupReplica {
    /** What {@link #readableTerm} returns on a replica that may not answer reads. */
    static final long NO_TERM = -1;

    private final int number;
    private final int self;
    private final RaftServer.Division division;
    private final DivisionInfo info;
    private final GroupStateMachine machine;
    private final List<RaftPeerId> members;
    private final ClientId proposer = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    RaftGroupReplica(int number, int self, RaftServer.Division division, GroupStateMachine machine) {
        this.number = number;
        this.self = self;
        this.division = division;
        this.machine = machine;
        info = division.getInfo();
        members = IntStream.range(0, division.getGroup().getPeers().size())
                .mapToObj(RatisServer::peerId)
                .toList();
    }

    int number() {
        return number;
    }

    int self() {
        return self;
    }

    GroupState state() {
        return machine.state();
    }

    boolean leads() {
        return info.isLeader();
    }

    /** Whether it knows of a leader, which is ready if it is this replica. */
    boolean isServed() {
        return leads() ? readableTerm() != NO_TERM : info.getLeaderId() != null;
    }

    /**
     * The term that this replica leads, once it has applied an entry of that term. Its state then has every write that
     * was acknowledged in that term or an earlier one.
     */
    long readableTerm() {
        long term = info.getCurrentTerm();
        return leads() && machine.getLastAppliedTermIndex().getTerm() == term && info.getCurrentTerm() == term
                ? term
                : NO_TERM;
    }

    /** Writes this replica's term into a reply, and the leader if it has applied an entry of that term to prove it. */
    Frame addLeaderHint(Frame reply) {
        long term = info.getCurrentTerm();
        boolean settled = machine.getLastAppliedTermIndex().getTerm() == term;
        RaftPeerId leader = info.getLeaderId();
        boolean known = settled && leader != null && info.getCurrentTerm() == term;
        return reply.guidance(term, known ? members.indexOf(leader) : Frame.NO_LEADER);
    }

    /** Appends an entry. {@code then} runs on any thread, once it has been applied here or its outcome is unknown. */
    void propose(LogEntry entry, Runnable then) {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(proposer)
                .setServerId(division.getId())
                .setGroupId(division.getMemberId().getGroupId())
                .setCallId(calls.incrementAndGet())
                .setMessage(entry)
                .setType(RaftClientRequest.writeRequestType())
                .build();
        try {
            // The server would pass the request to its division through a thread pool, and wait for that.
            var unused = ((RaftClientAsynchronousProtocol) division)
                    .submitClientRequestAsync(request)
                    .whenComplete((reply, failure) -> then.run());
        } catch (IOException notRunning) {
            then.run();
        }
    }

    /** On a leader: whether that replica has answered recently, and lags by so little that it could take over at once. */
    boolean couldLead(int replica, Duration recently, long maxLag) {
        ByteString id = members.get(replica).toByteString();
        long committed = division.getRaftLog().getLastCommittedIndex();
        return info.getRoleInfoProto().getLeaderInfo().getFollowerInfoList().stream()
                        .anyMatch(follower -> follower.getId().getId().equals(id)
                                && follower.getLastRpcElapsedTimeMs() < recently.toMillis())
                && division.getCommitInfos().stream()
                        .anyMatch(commit -> commit.getServer().getId().equals(id)
                                && commit.getCommitIndex() >= Math.max(0, committed - maxLag));
    }

    /** Transfers the leadership, and returns whether that worked within the limit. Writes wait meanwhile. */
    boolean transferTo(int replica, Duration limit) {
        try {
            return division.getRaftServer()
                    .transferLeadership(new TransferLeadershipRequest(
                            proposer,
                            division.getId(),
                            division.getMemberId().getGroupId(),
                            calls.incrementAndGet(),
                            members.get(replica),
                            limit.toMillis()))
                    .isSuccess();
        } catch (IOException leaderChanged) {
            return false;
        }
    }
}
