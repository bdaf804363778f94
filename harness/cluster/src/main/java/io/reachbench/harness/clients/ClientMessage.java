package io.reachbench.harness.clients;

import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.SampleSink;
import java.util.List;
import java.util.Map;

/** What a client says to the conductor, in the order of a run. A {@link Build} goes before all. */
sealed interface ClientMessage {
    record Prepared(Map<String, String> facts) implements ClientMessage {}

    /** The client's clock. */
    record Time(long nanos) implements ClientMessage {}

    record Connected() implements ClientMessage {}

    record Began(long lateNanos) implements ClientMessage {}

    /**
     * A reading, and what was handed in since the last one.
     *
     * @param elapsedNanos a moment after the reading, when the progress was {@code operations} and {@code fraction}
     */
    record Second(
            IntervalReading reading, OutcomeTally.Packed tally, long elapsedNanos, long operations, double fraction)
            implements ClientMessage {}

    /** The last {@link Second} has been sent. */
    record PeriodEnded() implements ClientMessage {}

    /** Every operation has ended. */
    record Idle() implements ClientMessage {}

    /** @param rest what was handed in after the last {@link Second} */
    record Done(
            long periodNanos,
            OutcomeTally.Packed rest,
            long warmupFailures,
            List<String> errors,
            List<HitCurve.Point> hitCurve)
            implements ClientMessage {}

    /** Three numbers for each single time: what {@link SampleSink#accept} takes. */
    record Samples(List<Long> numbers) implements ClientMessage {}

    record Warning(String sentence) implements ClientMessage {}

    /** Sent each second, so that a host that has frozen is noticed. */
    record Alive() implements ClientMessage {}

    record Failed(String cause, boolean badInput) implements ClientMessage {}
}
