package io.reachbench.client.trace;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.protocol.partition.KeyDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What the start of a trace tells of its keys. It keeps a digest of each request and not the key, and reads the file
 * again for the few keys that are wanted.
 */
final class TracePrefix {
    private static final int SAMPLE_KEYS = 16_384;

    private final Settings settings;
    private final long limit;
    private final long[] digests;
    private final int[] counts;
    private final int distinct;
    private final long minValueBytes;

    TracePrefix(Settings settings, long limit) {
        this.settings = settings;
        this.limit = limit;
        LongStream.Builder all = LongStream.builder();
        long shortest = Long.MAX_VALUE;
        try (TraceReader reader = new TraceReader(settings, limit)) {
            while (reader.next()) {
                all.add(digest(reader.key()));
                shortest = reader.valueBytes() > 0 ? Math.min(shortest, reader.valueBytes()) : shortest;
            }
        }
        minValueBytes = shortest == Long.MAX_VALUE ? 0 : shortest;
        digests = all.build().toArray();
        Arrays.sort(digests);
        counts = new int[digests.length];
        int kept = 0;
        for (int i = 0; i < digests.length; i++) {
            if (kept == 0 || digests[i] != digests[kept - 1]) {
                digests[kept++] = digests[i];
            }
            counts[kept - 1]++;
        }
        distinct = kept;
    }

    static long digest(Bytes key) {
        return KeyDigest.high(key.array(), key.length());
    }

    /** The shortest value that is not empty. */
    long minValueBytes() {
        return minValueBytes;
    }

    List<byte[]> hottestKeys(int wanted) {
        return keysOf(IntStream.range(0, distinct)
                .mapToLong(i -> (long) -counts[i] << Integer.SIZE | i)
                .sorted()
                .limit(wanted)
                .map(ranked -> digests[(int) ranked]));
    }

    /** The keys with the lowest digests, which are an even sample of the distinct keys however skewed the requests. */
    List<byte[]> sampleKeys() {
        return keysOf(Arrays.stream(digests, 0, Math.min(distinct, SAMPLE_KEYS)));
    }

    private List<byte[]> keysOf(LongStream wanted) {
        long[] order = wanted.toArray();
        long[] sorted = Arrays.stream(order).sorted().toArray();
        byte[][] keys = new byte[sorted.length][];
        try (TraceReader reader = new TraceReader(settings, limit)) {
            int missing = keys.length;
            while (missing > 0 && reader.next()) {
                int at = Arrays.binarySearch(sorted, digest(reader.key()));
                if (at >= 0 && keys[at] == null) {
                    keys[at] = reader.key().toArray();
                    missing--;
                }
            }
        }
        return Arrays.stream(order)
                .mapToObj(digest -> keys[Arrays.binarySearch(sorted, digest)])
                .filter(Objects::nonNull)
                .toList();
    }
}
