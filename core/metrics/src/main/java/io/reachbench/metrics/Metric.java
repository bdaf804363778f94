package io.reachbench.metrics;

import java.util.Map;

/**
 * A number that a role or a session reports.
 *
 * @param name its key in {@code results.json}
 */
public record Metric(String name, Unit unit, Kind kind, String description) {
    public enum Unit {
        NONE,
        NANOS,
        BYTES
    }

    public enum Kind {
        /** A total since the start. Results give its growth over a run. */
        COUNTER,
        /** A level, which can fall. */
        GAUGE
    }

    /** Its value among these, or 0 if it is not reported. */
    public long in(Map<String, Long> values) {
        return values.getOrDefault(name, 0L);
    }

    public boolean isIn(Map<String, Long> values) {
        return values.containsKey(name);
    }
}
