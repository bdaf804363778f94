package io.reachbench.client.measure;

/** Holds one thread's samples until there are enough to be worth the ledger's lock. */
final class SampleBuffer {
    private static final int CAPACITY = 256;

    private final Ledger ledger;
    private final int[] series = new int[CAPACITY];
    private final long[] endedAt = new long[CAPACITY];
    private final long[] nanos = new long[CAPACITY];
    private int size;

    SampleBuffer(Ledger ledger) {
        this.ledger = ledger;
    }

    void add(int seriesIndex, long from, long to) {
        series[size] = seriesIndex;
        endedAt[size] = to;
        nanos[size] = to - from;
        if (++size == CAPACITY) {
            flush();
        }
    }

    void flush() {
        ledger.forward(this);
    }

    void drainTo(SampleSink sink, long startNanos) {
        for (int i = 0; i < size; i++) {
            sink.accept(Series.ALL.get(series[i]), Math.max(0, endedAt[i] - startNanos) / 1_000_000, nanos[i] / 1000);
        }
        size = 0;
    }
}
