package io.reachbench.bindings.replicated;

import io.reachbench.net.Environment;
import io.reachbench.net.Transport;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Batches a group's calls into log entries. Those that arrive while earlier entries are being committed share one. */
final class Proposals {
    /** One is being committed while the next is written. More would only make them smaller. */
    private static final int MAX_IN_FLIGHT = 2;

    private final Group group;
    private final Replies replies;
    private final Transport transport;
    private final Backlog waiting;
    private final Queue<List<Call>> ended = new ConcurrentLinkedQueue<>();
    private int inFlight;

    Proposals(Group group, Replies replies, Environment environment) {
        this.group = group;
        this.replies = replies;
        transport = environment.transport();
        waiting = new Backlog(environment.counters());
    }

    void add(Call call) {
        waiting.add(call);
    }

    void tick() {
        for (List<Call> calls = ended.poll(); calls != null; calls = ended.poll()) {
            inFlight--;
            calls.forEach(call -> replies.end(group, call));
        }
        while (inFlight < MAX_IN_FLIGHT && !waiting.isEmpty()) {
            List<Call> calls = Entry.nextCalls(waiting);
            inFlight++;
            group.propose(new Entry(calls), () -> {
                ended.add(calls);
                transport.wake();
            });
        }
    }
}
