package io.reachbench.client.measure;

import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import java.util.Arrays;
import java.util.List;

/** Identifies one histogram of latencies. A report's sections are unions of these. */
public record LatencyKey(Timing timing, Action action, Status status) {
    private static final int ACTIONS = Action.values().length;
    private static final int STATUSES = Status.values().length;

    /** Every key, each at its {@link #index}. */
    public static final List<LatencyKey> ALL = Arrays.stream(Timing.values())
            .flatMap(timing -> Arrays.stream(Action.values())
                    .flatMap(action ->
                            Arrays.stream(Status.values()).map(status -> new LatencyKey(timing, action, status))))
            .toList();

    public int index() {
        return index(timing, action, status);
    }

    public static int index(Timing timing, Action action, Status status) {
        return (timing.ordinal() * ACTIONS + action.ordinal()) * STATUSES + status.ordinal();
    }
}
