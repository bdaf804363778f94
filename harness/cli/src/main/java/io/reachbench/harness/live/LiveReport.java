package io.reachbench.harness.live;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * What a live verification did and found.
 *
 * @param kills by kind of role
 * @param unknownWrites those that were outstanding when an epoch ended
 */
public record LiveReport(
        Map<String, Integer> kills,
        int keys,
        long operations,
        long unknownWrites,
        List<SwitchOutage> outages,
        Optional<String> failure) {
    /**
     * One kill of the switch. Service has resumed once every client has had an answer.
     *
     * @param dirtySlots the keys whose latest record recovery had to get from the clients
     */
    public record SwitchOutage(long dirtySlots, long nanosFromListening, long nanosFromKill) {}

    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        lines.add("Kills with SIGKILL: "
                + kills.entrySet().stream()
                        .map(kind -> kind.getKey() + " " + kind.getValue())
                        .collect(Collectors.joining(", "))
                + ".");
        lines.add(String.format(
                Locale.ROOT,
                "%,d operations on %,d keys were answered, and %,d writes ended as unknown.",
                operations,
                keys,
                unknownWrites));
        if (!outages.isEmpty()) {
            lines.add("Dirty slots at a kill of the switch: " + spread(SwitchOutage::dirtySlots, 1, ""));
            lines.add("From the new switch listening to service: "
                    + spread(SwitchOutage::nanosFromListening, 1e6, " ms"));
            lines.add("From the kill to service, with the JVM's start: "
                    + spread(SwitchOutage::nanosFromKill, 1e6, " ms"));
        }
        return lines;
    }

    private String spread(ToLongFunction<SwitchOutage> figure, double per, String unit) {
        long[] sorted = outages.stream().mapToLong(figure).sorted().toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2.0;
        return String.format(
                Locale.ROOT,
                "minimum %,.0f%s, median %,.0f%s, maximum %,.0f%s.",
                sorted[0] / per,
                unit,
                median / per,
                unit,
                sorted[sorted.length - 1] / per,
                unit);
    }
}
