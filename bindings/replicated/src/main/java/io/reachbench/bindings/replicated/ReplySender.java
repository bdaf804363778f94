package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Transport;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.server.batch.BatchStore;

/** Sends one replica's replies, each with its term and the leader that it knows of. */
final class ReplySender {
    private final Transport transport;
    private final Frame request = new Frame();
    private final Frame reply = new Frame();
    private final Bytes answers = new Bytes();
    private final Counter redirects;

    ReplySender(Environment environment) {
        transport = environment.transport();
        redirects = environment.counters().declare(Metrics.REDIRECTS);
    }

    /** Sends a reply that carries only the term and the leader. */
    void sendLeaderHint(RaftGroupReplica group, long to, Frame asked, int outcome) {
        redirects.add(outcome == Frame.NOT_LEADER ? 1 : 0);
        group.addLeaderHint(reply.startReply(asked, outcome)).send(answers.clear(), to, transport);
    }

    /** Answers reads from the state as it is now, if this replica leads {@code term}. */
    void read(RaftGroupReplica group, long term, long to, Frame asked, Operations reads) {
        if (term == RaftGroupReplica.NO_TERM || group.readableTerm() != term) {
            sendLeaderHint(group, to, asked, Frame.NOT_LEADER);
            return;
        }
        group.state().read(asked, reads, answers);
        reply.startReply(asked, Frame.SERVED).guidance(term, group.self()).send(answers, to, transport);
    }

    /** Sends the outcome of a call that was proposed. If it was not applied here, the client must ask the next leader. */
    void end(RaftGroupReplica group, ClientCall call) {
        int outcome = call.outcome;
        Frame asked = call.header(group.number(), request);
        if (outcome == ClientCall.PENDING) {
            sendLeaderHint(group, call.from, asked, Frame.NOT_LEADER);
        } else if (outcome != BatchStore.STALE) {
            group.addLeaderHint(reply.startReply(asked, outcome))
                    .session(call.session)
                    .send(call.reply, call.from, transport);
        }
    }
}
