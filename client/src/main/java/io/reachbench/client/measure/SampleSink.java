package io.reachbench.client.measure;

/** Takes every recorded time, for reports that a histogram cannot give. One thread calls it at a time. */
public interface SampleSink {
    /**
     * Takes one time. Each thread's come in order, but in batches.
     *
     * @param endedMillis when it ended, since the measured period began
     */
    void accept(LatencyKey key, long endedMillis, long micros);
}
