package io.reachbench.bindings.replicated;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.util.ArrayDeque;
import java.util.Deque;

/** Calls that wait for a group's log or for a confirmation. Those that do not fit are dropped, and will be retried. */
final class PendingCalls {
    private static final int MAX_CALLS = 16_384;
    private static final long MAX_BYTES = 16 << 20;

    private final Deque<ClientCall> calls = new ArrayDeque<>();
    private final Counter overflows;
    private long bytes;

    PendingCalls(Counters counters) {
        overflows = counters.declare(Metrics.QUEUE_OVERFLOWS);
    }

    void add(ClientCall call) {
        if (calls.size() >= MAX_CALLS || bytes >= MAX_BYTES) {
            overflows.increment();
            return;
        }
        calls.add(call);
        bytes += call.message.length;
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    ClientCall peek() {
        return calls.element();
    }

    ClientCall take() {
        bytes -= peek().message.length;
        return calls.remove();
    }
}
