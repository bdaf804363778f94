package io.reachbench.harness.ycsb;

import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.harness.series.SeriesRecorder;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts one run's measured period into intervals of equal length, and a last one of what remains. */
final class Intervals {
    /** The times are since the measured period began. */
    record Interval(long fromNanos, long toNanos, OutcomeTally tally) {}

    private final long lengthNanos;
    private @Nullable Supplier<OutcomeTally> reader;
    private long closedAt;

    Intervals(int seconds) {
        lengthNanos = seconds * 1_000_000_000L;
    }

    /** The interval that has just ended, if one has. */
    Optional<Interval> at(Progress progress) {
        long nanos = progress.elapsedNanos();
        if (!progress.last() && nanos < closedAt + lengthNanos + SeriesRecorder.LAG_NANOS) {
            return Optional.empty();
        }
        if (reader == null) {
            reader = progress.collector().reader();
        }
        long from = closedAt;
        closedAt = progress.last() ? Math.max(from, nanos) : nanos - nanos % lengthNanos;
        return Optional.of(new Interval(from, closedAt, reader.get()));
    }
}
