package io.reachbench.harness.cluster;

import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One role's counters through all its lives. Totals go on from where the last life's ended, and gauges do not. */
final class CounterHistory {
    /** The counters that say how things stand, and so can fall. */
    static final Set<String> GAUGES =
            Set.of("engineMemoryBytes", "engineDiskBytes", "engineBacklogBytes", "engineLevel0Files", "pinnedCpu");

    private Map<String, Long> ofEarlierLives = Map.of();
    private Answer latest;

    CounterHistory(Answer first) {
        latest = first;
    }

    /** Returns whether the role has restarted since its last answer. */
    boolean add(Answer answer) {
        // In a container, a restarted role has the same process id.
        boolean restarted = answer.pid() != latest.pid() || datagrams(answer) < datagrams(latest);
        if (restarted) {
            ofEarlierLives = counters();
            ofEarlierLives.keySet().removeAll(GAUGES);
        }
        latest = answer;
        return restarted;
    }

    Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>(latest.counters());
        ofEarlierLives.forEach((name, value) -> counters.merge(name, value, Long::sum));
        return counters;
    }

    private static long datagrams(Answer answer) {
        return answer.counters().getOrDefault("datagramsIn", 0L);
    }
}
