package io.reachbench.harness.analysis;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code analysis.json}. Shares are of the requests, unless they say otherwise.
 *
 * @param sampled whether there were too many keys to keep them all. Then the counts of keys, the skew, the gains and all
 *     curves but LRU's are estimates
 * @param oneHitShare of the keys
 * @param slotShare the requests whose key and record a slot could hold
 * @param gains empty if the workload scans
 */
public record Analysis(
        int schema,
        String version,
        String workload,
        long seed,
        long requests,
        long distinctKeys,
        boolean sampled,
        Map<String, Double> mix,
        Sizes keyBytes,
        Sizes valueBytes,
        Skew skew,
        double oneHitShare,
        double slotShare,
        Rack rack,
        Curves curves,
        List<Gain> gains,
        String advice) {
    public static final int SCHEMA = 1;

    public record Sizes(double mean, long p50, long p90, long p99, long max) {}

    /** @param exponent of the Zipf law that fits the hottest keys, or null if too few are repeated */
    public record Skew(@Nullable Double exponent, double hottestKeyShare, double busiestServerShare) {}

    /** @param requestsToAdmit how many requests for a key miss: those until the switch reports it, and one that fills its slot */
    public record Rack(int servers, int slotBytes, int keyBytes, int requestsToAdmit) {}

    public record Point(int slots, double hitRatio) {}

    /** They count every request and every object, whatever its size. */
    public record Curves(
            List<Point> lru, @JsonProperty("static") List<Point> fixed, List<Point> optimal) {}

    /**
     * Normalized gains over no cache, with the best fixed set of keys that slots can hold. The learned ones leave each
     * key's first requests to its server. One is null if the servers would get next to nothing.
     */
    public record Gain(
            int slots,
            @Nullable Double readCache,
            @Nullable Double writeBackCache,
            @Nullable Double learnedReadCache,
            @Nullable Double learnedWriteBackCache) {}

    Analysis withAdvice(String text) {
        return new Analysis(
                schema,
                version,
                workload,
                seed,
                requests,
                distinctKeys,
                sampled,
                mix,
                keyBytes,
                valueBytes,
                skew,
                oneHitShare,
                slotShare,
                rack,
                curves,
                gains,
                text);
    }
}
