package io.reachbench.harness.series;

import io.reachbench.api.Status;
import io.reachbench.client.measure.Tally;
import io.reachbench.client.workload.Action;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import org.HdrHistogram.Histogram;

/** The outcomes of one interval. Its histograms are kept compressed, at a hundredth of their size. */
final class Slice {
    private final Map<Action, byte[]> compressed = new EnumMap<>(Action.class);
    private long requests;
    private long hits;

    static Slice of(Tally tally) {
        Slice slice = new Slice();
        slice.requests = tally.requestsInPeriod();
        slice.hits = tally.hitsInPeriod();
        for (Action action : Action.values()) {
            Histogram micros = tally.operations().micros(action::equals, Status::answered);
            if (micros.getTotalCount() > 0) {
                slice.compressed.put(action, compress(micros));
            }
        }
        return slice;
    }

    void add(Slice other) {
        requests += other.requests;
        hits += other.hits;
        other.compressed.forEach((action, bytes) -> compressed.merge(action, bytes, (ours, theirs) -> {
            Histogram sum = expand(ours);
            sum.add(expand(theirs));
            return compress(sum);
        }));
    }

    double hitRatio() {
        return requests == 0 ? 0 : (double) hits / requests;
    }

    /** The latencies of the answered operations, for each kind that had any. */
    Map<Action, Histogram> micros() {
        Map<Action, Histogram> micros = new EnumMap<>(Action.class);
        compressed.forEach((action, bytes) -> micros.put(action, expand(bytes)));
        return micros;
    }

    private static byte[] compress(Histogram histogram) {
        ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
        return Arrays.copyOf(buffer.array(), histogram.encodeIntoCompressedByteBuffer(buffer, Deflater.BEST_SPEED));
    }

    private static Histogram expand(byte[] bytes) {
        try {
            Histogram histogram = Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(bytes), 0);
            histogram.setAutoResize(true);
            return histogram;
        } catch (DataFormatException e) {
            throw new IllegalStateException("a histogram that was compressed here does not expand", e);
        }
    }
}
