package io.reachbench.harness.fleet;

import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.Reading;
import io.reachbench.client.measure.Tally;
import java.util.List;
import java.util.Map;

/** What a client says to the conductor, in the order of a run. A {@link Build} goes before all. */
sealed interface Report {
    record Prepared(Map<String, String> facts) implements Report {}

    /** The client's clock. */
    record Time(long nanos) implements Report {}

    record Connected() implements Report {}

    record Began(long lateNanos) implements Report {}

    /**
     * A reading, and what was handed in since the last one.
     *
     * @param elapsedNanos a moment after the reading, when the progress was {@code operations} and {@code fraction}
     */
    record Second(Reading reading, Tally.Packed tally, long elapsedNanos, long operations, double fraction)
            implements Report {}

    /** The last {@link Second} has been sent. */
    record PeriodEnded() implements Report {}

    /** Every operation has ended. */
    record Idle() implements Report {}

    /** @param rest what was handed in after the last {@link Second} */
    record Done(
            long periodNanos,
            Tally.Packed rest,
            long warmupFailures,
            List<String> errors,
            List<HitCurve.Point> hitCurve)
            implements Report {}

    /** Three numbers for each single time: what {@link SampleSink#accept} takes. */
    record Samples(List<Long> numbers) implements Report {}

    record Warning(String sentence) implements Report {}

    /** Sent each second, so that a host that has frozen is noticed. */
    record Alive() implements Report {}

    record Failed(String cause, boolean badInput) implements Report {}
}
