package io.reachbench.harness.clients;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.SampleSink;
import io.reachbench.harness.remote.RemoteBuild;
import java.util.List;
import java.util.Map;

/** What a client sends to the coordinator, in the order of a run. It first sends its {@link RemoteBuild}. */
sealed interface ClientMessage {
    @JsonTypeName("Prepared")
    record Prepared(Map<String, String> facts) implements ClientMessage {}

    /** The client's clock. */
    @JsonTypeName("Time")
    record Time(long nanos) implements ClientMessage {}

    /** For the stages that come with no figures. */
    @JsonTypeName("Reached")
    record Reached(ClientState.Stage stage) implements ClientMessage {}

    @JsonTypeName("Began")
    record Began(long lateNanos) implements ClientMessage {}

    /**
     * A reading, and the outcomes recorded since the last one.
     *
     * @param elapsedNanos a moment after the reading, when the progress was {@code operations} and {@code fraction}
     */
    @JsonTypeName("Second")
    record Second(
            IntervalReading reading, OutcomeTally.Packed tally, long elapsedNanos, long operations, double fraction)
            implements ClientMessage {}

    /** @param rest the outcomes recorded after the last {@link Second} */
    @JsonTypeName("Done")
    record Done(
            long periodNanos,
            OutcomeTally.Packed rest,
            long warmupFailures,
            List<String> errors,
            List<HitCurve.Point> hitCurve)
            implements ClientMessage {}

    /** Three numbers for each latency sample: what {@link SampleSink#accept} takes. */
    @JsonTypeName("Samples")
    record Samples(List<Long> numbers) implements ClientMessage {}

    @JsonTypeName("Warning")
    record Warning(String sentence) implements ClientMessage {}

    /** Sent each second, so that a host that has frozen is noticed. */
    @JsonTypeName("Alive")
    record Alive() implements ClientMessage {}

    @JsonTypeName("Failed")
    record Failed(String cause, boolean badInput) implements ClientMessage {}
}
