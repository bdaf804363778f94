package io.reachbench.client.measure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the client threads' tallies. They deposit them about once a second, so that recording an operation takes no
 * lock.
 */
public final class TallyCollector {
    private final OutcomeTally total = new OutcomeTally();
    private final List<OutcomeTally> unread = new ArrayList<>();
    private final @Nullable SampleSink sink;
    private final long intervalNanos;
    private long startNanos;
    private long startMillis;

    public TallyCollector() {
        this(null);
    }

    /** A collector that also hands every single time to {@code sink}, if there is one. */
    public TallyCollector(@Nullable SampleSink sink) {
        this(sink, Duration.ofSeconds(1));
    }

    private TallyCollector(@Nullable SampleSink sink, Duration interval) {
        this.sink = sink;
        intervalNanos = interval.toNanos();
    }

    /** For a simulated run, which may be over within a second. */
    public static TallyCollector withInterval(Duration interval) {
        return new TallyCollector(null, interval);
    }

    /** How often the threads deposit, and the run's series has a point. */
    public long intervalNanos() {
        return intervalNanos;
    }

    /** Says when the measured period begins, by the run's clock and in milliseconds since 1970. */
    public synchronized void open(long nanos, long epochMillis) {
        startNanos = nanos;
        startMillis = epochMillis;
    }

    /** When the measured period began, in milliseconds since 1970. */
    public synchronized long startMillis() {
        return startMillis;
    }

    /** Where every single time must go, if anywhere. */
    public Optional<SampleSink> sink() {
        return Optional.ofNullable(sink);
    }

    /** Takes over the tally's content and leaves it empty. */
    public synchronized void deposit(OutcomeTally tally) {
        total.add(tally);
        for (int i = 0; i < unread.size(); i++) {
            unread.get(i).add(tally);
        }
        tally.clear();
    }

    /** A reader that gives what was deposited since it was last called, and at first everything. */
    public synchronized Supplier<OutcomeTally> reader() {
        int reader = unread.size();
        unread.add(total());
        return () -> take(reader);
    }

    public synchronized OutcomeTally total() {
        OutcomeTally copy = new OutcomeTally();
        copy.add(total);
        return copy;
    }

    void forward(int[] keys, long[] endedAt, long[] nanos, int from, int to) {
        if (sink != null) {
            synchronized (this) {
                for (int i = from; i < to; i++) {
                    sink.accept(
                            LatencyKey.ALL.get(keys[i]),
                            Math.max(0, endedAt[i] - startNanos) / 1_000_000,
                            nanos[i] / 1000);
                }
            }
        }
    }

    private synchronized OutcomeTally take(int reader) {
        return unread.set(reader, new OutcomeTally());
    }
}
