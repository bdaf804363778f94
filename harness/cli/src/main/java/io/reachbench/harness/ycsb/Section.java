package io.reachbench.harness.ycsb;

import io.reachbench.client.measure.Series;
import io.reachbench.client.measure.Tally;
import io.reachbench.harness.config.OutputSettings.Format;
import java.util.function.Predicate;

/**
 * The rows under one {@code [NAME]}.
 *
 * @param timed the series whose times it reports
 * @param returns the series that its {@code Return=} rows count
 */
record Section(String name, Format format, Predicate<Series> timed, Predicate<Series> returns) {
    boolean appearsIn(Tally tally) {
        return Series.ALL.stream()
                .anyMatch(series -> tally.count(series) > 0 && timed.or(returns).test(series));
    }
}
