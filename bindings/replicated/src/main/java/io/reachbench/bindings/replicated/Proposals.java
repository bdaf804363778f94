package io.reachbench.bindings.replicated;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Transport;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Batches a group's calls into log entries. Those that arrive while earlier entries are being committed share one. */
final class Proposals {
    /** One is being committed while the next is written. More would only make them smaller. */
    private static final int MAX_IN_FLIGHT = 2;

    private record Ended(List<ClientCall> calls, long tookNanos) {}

    private final RaftGroupReplica group;
    private final ReplySender replies;
    private final Transport transport;
    private final PendingCalls waiting;
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    private final Clock clock;
    private final Counter commits;
    private final Counter commitNanos;
    private int inFlight;

    Proposals(RaftGroupReplica group, ReplySender replies, Environment environment) {
        this.group = group;
        this.replies = replies;
        transport = environment.transport();
        waiting = new PendingCalls(environment.counters());
        clock = environment.clock();
        commits = environment.counters().declare(Metrics.COMMITS);
        commitNanos = environment.counters().declare(Metrics.COMMIT_NANOS);
    }

    void add(ClientCall call) {
        waiting.add(call);
    }

    void tick() {
        for (Ended entry = ended.poll(); entry != null; entry = ended.poll()) {
            inFlight--;
            commits.increment();
            commitNanos.add(entry.tookNanos());
            entry.calls().forEach(call -> replies.end(group, call));
        }
        while (inFlight < MAX_IN_FLIGHT && !waiting.isEmpty()) {
            List<ClientCall> calls = LogEntry.nextCalls(waiting);
            inFlight++;
            long began = clock.nanos();
            group.propose(new LogEntry(calls), () -> {
                ended.add(new Ended(calls, clock.nanos() - began));
                transport.wake();
            });
        }
    }
}
