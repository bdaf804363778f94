package io.reachbench.harness.cluster;

import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.util.LinkedHashMap;
import java.util.Map;

/** One role's counters across its restarts. Totals go on from where the last process's ended, and gauges start again. */
final class CounterHistory {
    private Map<String, Long> beforeRestarts = Map.of();
    private Answer latest;

    CounterHistory(Answer first) {
        latest = first;
    }

    /** Returns whether the role has restarted since its last answer. */
    boolean add(Answer answer) {
        // In a container, a restarted role has the same process id.
        boolean restarted = answer.pid() != latest.pid() || datagrams(answer) < datagrams(latest);
        if (restarted) {
            beforeRestarts = counters();
            beforeRestarts.keySet().removeIf(name -> Metrics.named(name).kind() == Metric.Kind.GAUGE);
        }
        latest = answer;
        return restarted;
    }

    Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>(latest.counters());
        beforeRestarts.forEach((name, value) -> counters.merge(name, value, Long::sum));
        return counters;
    }

    private static long datagrams(Answer answer) {
        return Metrics.DATAGRAMS_IN.in(answer.counters());
    }
}
