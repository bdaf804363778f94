package io.reachbench.harness.ycsb;

import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.harness.config.OutputSettings.Format;
import java.util.function.Predicate;

/**
 * The rows under one {@code [NAME]}.
 *
 * @param timed the keys whose times it reports
 * @param returns the keys that its {@code Return=} rows count
 */
record Section(String name, Format format, Predicate<LatencyKey> timed, Predicate<LatencyKey> returns) {
    boolean appearsIn(OutcomeTally tally) {
        return LatencyKey.ALL.stream()
                .anyMatch(key -> tally.count(key) > 0 && timed.or(returns).test(key));
    }
}
