package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.fragment.PartialMessages;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import java.util.List;

/** One replica's socket. It answers probes, sends writes to their group's log, and treats reads as the design says. */
final class ReplicaServer implements Node {
    private final ReplicationDesign.Reads reads;
    private final List<RaftGroupReplica> groups;
    private final ReplySender replies;
    private final List<Proposals> proposals;
    private final List<ReadRounds> rounds;
    private final PartialMessages partials = new PartialMessages();
    private final Frame request = new Frame();
    private final Operations operations = new Operations();
    private final Counter probes;
    private final Counter malformed;

    /** {@code others} are the other replicas' sockets. */
    ReplicaServer(ReplicationDesign design, List<RaftGroupReplica> groups, List<Long> others, Environment environment) {
        reads = design.reads();
        this.groups = groups;
        replies = new ReplySender(environment);
        proposals = groups.stream()
                .map(group -> new Proposals(group, replies, environment))
                .toList();
        rounds = groups.stream()
                .map(group -> new ReadRounds(group, others, replies, environment))
                .toList();
        probes = environment.counters().declare(Metrics.PROBES);
        malformed = environment.counters().declare(Metrics.MALFORMED);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (!request.parse(datagram, length) || request.partition() >= groups.size()) {
            malformed.increment();
            return;
        }
        RaftGroupReplica group = groups.get(request.partition());
        if (request.kind() == Frame.PROBE) {
            probes.increment();
            replies.sendLeaderHint(group, from, request, Frame.SERVED);
        } else if (request.kind() == (Frame.PROBE | Frame.REPLY)) {
            rounds.get(group.number()).probed(from, request);
        } else {
            Bytes message = partials.add(request.laneKey(from), request.content(datagram));
            if (message != null) {
                serve(group, from, message);
            }
        }
    }

    @Override
    public long tick() {
        long next = NEVER;
        for (int group = 0; group < groups.size(); group++) {
            proposals.get(group).tick();
            next = Math.min(next, rounds.get(group).tick());
        }
        return next;
    }

    private void serve(RaftGroupReplica group, long from, Bytes message) {
        boolean isBatch = request.kind() == Frame.BATCH && operations.open(message.array(), 0, message.length());
        if (!isBatch && (request.kind() != Frame.OPEN || message.length() > 0)) {
            malformed.increment();
        } else if (!group.leads()) {
            replies.sendLeaderHint(group, from, request, Frame.NOT_LEADER);
        } else if (!isBatch || operations.writes() > 0 || reads == ReplicationDesign.Reads.LOG) {
            proposals.get(group.number()).add(ClientCall.of(from, request, message));
        } else if (reads == ReplicationDesign.Reads.READINDEX) {
            rounds.get(group.number()).add(ClientCall.of(from, request, message));
        } else {
            replies.read(group, group.readableTerm(), from, request, operations);
        }
    }
}
