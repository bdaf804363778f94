package io.reachbench.harness.verify.live;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a live verification did and found.
 *
 * @param faults a sentence that counts them
 * @param unknownWrites those that were outstanding when an epoch or a session ended
 * @param findings a line for each figure that the rounds measured
 */
public record LiveReport(
        String faults, int keys, long operations, long unknownWrites, List<String> findings, Optional<String> failure) {
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        lines.add(faults);
        lines.add(String.format(
                Locale.ROOT,
                "%,d operations on %,d keys were answered, and %,d writes ended as unknown.",
                operations,
                keys,
                unknownWrites));
        lines.addAll(findings);
        return lines;
    }
}
