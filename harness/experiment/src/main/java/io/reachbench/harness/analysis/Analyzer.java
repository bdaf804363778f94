package io.reachbench.harness.analysis;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.protocol.partition.KeyDigest;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Takes a workload's requests, and gives their {@link Analysis}. It needs about 300 MB, however many there are. */
public final class Analyzer implements WorkloadSource.RequestVisitor {
    /** The highest {@code cache.size}. */
    public static final int MAX_SLOTS = 200_000;

    private static final int LEAST_FITTED_COUNT = 10;
    private static final int FITTED_RANKS = 10_000;
    private static final int SIZE_DIGITS = 3;

    private final Analysis.Rack rack;
    private final ToIntFunction<Bytes> serverOfKey;
    private final boolean absorbsUpdates;
    private final int[] sizes;
    private final HitCurves curves;
    private final KeyStatistics keys;
    private final long[] kinds = new long[Operation.Kind.values().length];
    private final long[] serverRequests;
    private final Histogram keyBytes = new Histogram(SIZE_DIGITS);
    private final Histogram valueBytes = new Histogram(SIZE_DIGITS);
    private long requests;
    private long fitting;

    /** How much it keeps: requests in a block, keys carried into the next, and places for counts. */
    record Room(int block, int carried, int places) {
        static final Room DEFAULT = new Room(4_000_000, 2_000_000, 1 << 21);
    }

    /** @param absorbsUpdates false for records of several fields, whose writes go to their servers */
    public Analyzer(Analysis.Rack rack, ToIntFunction<Bytes> serverOfKey, boolean absorbsUpdates, int[] sizes) {
        this(rack, serverOfKey, absorbsUpdates, sizes, Room.DEFAULT);
    }

    Analyzer(Analysis.Rack rack, ToIntFunction<Bytes> serverOfKey, boolean absorbsUpdates, int[] sizes, Room room) {
        this.rack = rack;
        this.serverOfKey = serverOfKey;
        this.absorbsUpdates = absorbsUpdates;
        this.sizes = Arrays.stream(sizes).sorted().distinct().toArray();
        curves = new HitCurves(this.sizes, room.block(), room.carried());
        keys = new KeyStatistics(room.places());
        serverRequests = new long[rack.servers()];
    }

    @Override
    public void visit(Operation.Kind kind, Bytes key, long recordBytes) {
        long digest = KeyDigest.low(key.array(), key.length());
        int server = serverOfKey.applyAsInt(key);
        boolean fits = recordBytes <= rack.slotBytes() && key.length() <= rack.keyBytes();
        KeyCounts.Use use =
                switch (kind) {
                    case READ -> KeyCounts.Use.READ;
                    case INSERT, UPDATE -> absorbsUpdates ? KeyCounts.Use.WRITE : KeyCounts.Use.NONE;
                    case DELETE -> KeyCounts.Use.WRITE;
                    case SCAN -> KeyCounts.Use.NONE;
                };
        requests++;
        kinds[kind.ordinal()]++;
        serverRequests[server]++;
        fitting += fits ? 1 : 0;
        keyBytes.recordValue(key.length());
        if (recordBytes > 0) {
            valueBytes.recordValue(recordBytes);
        }
        curves.add(digest);
        keys.add(digest, fits ? use : KeyCounts.Use.NONE, server);
    }

    /**
     * Call it once, after at least one request. The advice is left empty.
     *
     * @param hottest the keys that a run would preload, the hottest first; none to choose them by these requests
     */
    public Analysis finish(String workload, long seed, List<byte[]> hottest) {
        curves.finish();
        keys.flush();
        int[] top = keys.hottest.top(Math.max(FITTED_RANKS, largestSize()), keys.hottest::requests);
        long[] counts = Arrays.stream(top).mapToLong(keys.hottest::requests).toArray();
        Map<String, Double> mix = new LinkedHashMap<>();
        Arrays.stream(Operation.Kind.values())
                .filter(kind -> kinds[kind.ordinal()] > 0)
                .forEach(kind -> mix.put(kind.name(), share(kinds[kind.ordinal()])));
        return new Analysis(
                Analysis.SCHEMA,
                Installation.version(),
                workload,
                seed,
                requests,
                keys.distinct(),
                !keys.isExact() || !curves.isExact(),
                mix,
                sizes(keyBytes),
                sizes(valueBytes),
                new Analysis.Skew(exponent(counts), share(counts[0]), share(busiest(serverRequests))),
                keys.oneHitShare(),
                share(fitting),
                rack,
                new Analysis.Curves(
                        curve(curves::lruHits),
                        curve(size -> Arrays.stream(counts).limit(sizes[size]).sum()),
                        curve(curves::optimalHits)),
                kinds[Operation.Kind.SCAN.ordinal()] > 0 ? List.of() : gains(hottest),
                "");
    }

    int largestSize() {
        return sizes[sizes.length - 1];
    }

    private double share(long part) {
        return (double) part / (double) requests;
    }

    private static long busiest(long[] servers) {
        return Arrays.stream(servers).max().orElseThrow();
    }

    private static Analysis.Sizes sizes(Histogram bytes) {
        return new Analysis.Sizes(
                bytes.getMean(),
                bytes.getValueAtPercentile(50),
                bytes.getValueAtPercentile(90),
                bytes.getValueAtPercentile(99),
                bytes.getMaxValue());
    }

    private List<Analysis.Point> curve(IntToLongFunction hits) {
        return IntStream.range(0, sizes.length)
                .mapToObj(size -> new Analysis.Point(sizes[size], share(hits.applyAsLong(size))))
                .toList();
    }

    /** Least squares of log count on log rank. The ranks are spaced evenly on that scale, so that the tail does not decide. */
    private static @Nullable Double exponent(long[] counts) {
        double[][] points = IntStream.iterate(
                        1,
                        rank -> rank <= Math.min(FITTED_RANKS, counts.length) && counts[rank - 1] >= LEAST_FITTED_COUNT,
                        rank -> rank + 1 + rank / 4)
                .mapToObj(rank -> new double[] {Math.log(rank), Math.log((double) counts[rank - 1])})
                .toArray(double[][]::new);
        if (points.length < 3) {
            return null;
        }
        double meanX =
                Arrays.stream(points).mapToDouble(point -> point[0]).average().orElseThrow();
        return Math.max(
                0,
                -Arrays.stream(points)
                                .mapToDouble(point -> (point[0] - meanX) * point[1])
                                .sum()
                        / Arrays.stream(points)
                                .mapToDouble(point -> Math.pow(point[0] - meanX, 2))
                                .sum());
    }

    private List<Analysis.Gain> gains(List<byte[]> hottest) {
        KeyCounts counts = keys.hottest;
        IntToLongFunction both = place -> counts.reads(place) + counts.writes(place);
        int[] preloaded = hottest.stream()
                .mapToInt(key -> counts.placeOf(KeyDigest.low(key, key.length)))
                .toArray();
        int[] forReads = hottest.isEmpty() ? counts.top(largestSize(), counts::reads) : preloaded;
        int[] forBoth = hottest.isEmpty() ? counts.top(largestSize(), both) : preloaded;
        return Arrays.stream(sizes)
                .mapToObj(slots -> new Analysis.Gain(
                        slots,
                        gain(forReads, slots, counts::reads, 0),
                        gain(forBoth, slots, both, 0),
                        gain(forReads, slots, counts::reads, rack.requestsToAdmit()),
                        gain(forBoth, slots, both, rack.requestsToAdmit())))
                .toList();
    }

    /** How many times fewer requests the busiest server gets, if the cache serves all but the first of each key's. */
    private @Nullable Double gain(int[] ranked, int slots, IntToLongFunction served, int first) {
        long[] left = serverRequests.clone();
        Arrays.stream(ranked)
                .limit(slots)
                .forEach(place -> left[keys.hottest.server(place)] -= Math.max(0, served.applyAsLong(place) - first));
        return share(Arrays.stream(left).sum()) <= 1 - RunRecord.NEARLY_ALL_HITS
                ? null
                : (double) busiest(serverRequests) / (double) busiest(left);
    }
}
