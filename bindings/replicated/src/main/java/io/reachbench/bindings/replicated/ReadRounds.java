package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * ReadIndex. The leader asks the other replicas for their terms, and when one is not above its own, answers all the reads
 * that arrived before it asked.
 *
 * <p>Ratis 3.2.2 has its own, but skips the round when the commit index was confirmed before. A leader that is cut off then
 * gives stale answers until it steps down, and a workload without writes pays for no round at all.
 */
final class ReadRounds {
    private static final long RESEND_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RaftGroupReplica group;
    private final List<Long> others;
    private final ReplySender replies;
    private final Environment environment;
    /** Random, so that a reply to a probe from before a restart is not mistaken for a current one. */
    private final long incarnation;

    private final PendingCalls waiting;
    private final List<ClientCall> confirming = new ArrayList<>();
    private final Frame frame = new Frame();
    private final Operations reads = new Operations();
    private final Bytes nothing = new Bytes();
    private final Counter rounds;
    private long round;
    private long term;
    private long resendAt;

    ReadRounds(RaftGroupReplica group, List<Long> others, ReplySender replies, Environment environment) {
        this.group = group;
        this.others = others;
        this.replies = replies;
        this.environment = environment;
        incarnation = environment.random().nextLong();
        waiting = new PendingCalls(environment.counters());
        rounds = environment.counters().declare(Metrics.READ_ROUNDS);
    }

    void add(ClientCall call) {
        waiting.add(call);
    }

    /** Takes another replica's answer to a probe. With three replicas, it and this one are a majority. */
    void probed(long from, Frame reply) {
        if (reply.client() == incarnation && reply.id() == round && reply.term() <= term && others.contains(from)) {
            end(term);
        }
    }

    long tick() {
        if (!confirming.isEmpty() && group.readableTerm() != term) {
            end(RaftGroupReplica.NO_TERM);
        }
        if (confirming.isEmpty() && waiting.isEmpty()) {
            return Node.NEVER;
        }
        long now = environment.clock().nanos();
        if (confirming.isEmpty()) {
            while (!waiting.isEmpty()) {
                confirming.add(waiting.take());
            }
            round++;
            term = group.readableTerm();
            resendAt = now;
            rounds.increment();
        }
        if (term == RaftGroupReplica.NO_TERM) {
            end(term);
        } else if (now >= resendAt) {
            resendAt = now + RESEND_NANOS;
            frame.start(Frame.PROBE, group.number(), 0, incarnation, round);
            others.forEach(other -> frame.send(nothing, other, environment.transport()));
        }
        return resendAt;
    }

    private void end(long confirmedTerm) {
        for (ClientCall call : confirming) {
            reads.open(call.message, 0, call.message.length);
            replies.read(group, confirmedTerm, call.from, call.header(group.number(), frame), reads);
        }
        confirming.clear();
    }
}
