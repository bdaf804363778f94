package io.reachbench.harness.jmh;

import io.reachbench.api.Status;
import io.reachbench.client.measure.SampleBuffer;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.measure.Timing;
import io.reachbench.client.workload.Action;
import io.reachbench.net.Clock;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What it costs to time one operation: a reading of the clock, of which there are two, and recording the latency. */
@State(Scope.Thread)
public class HistogramBenchmark extends TimedBenchmark {
    private static final int LATENCIES = 1 << 14;

    private final SampleBuffer samples = new SampleBuffer(new TallyCollector());

    /** From 20 microseconds to 20 milliseconds, evenly on a logarithmic scale. */
    private final long[] nanos = new SplittableRandom(1)
            .doubles(LATENCIES)
            .mapToLong(position -> (long) (20_000 * Math.pow(1000, position)))
            .toArray();

    private int next;

    @Benchmark
    public void record() {
        samples.record(Timing.OPERATION, Action.READ, Status.OK, 0, nanos[next++ & (LATENCIES - 1)]);
    }

    @Benchmark
    public long readClock() {
        return Clock.SYSTEM.nanos();
    }
}
