package io.reachbench.harness.analysis;

import io.reachbench.protocol.rack.Packet;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sentence that ends an analysis. */
final class Advice {
    /** A smaller gain is within the noise of a comparison. */
    private static final double WORTH_IT = 1.1;

    /** The advised size is the smallest that gets this much of the largest's gain. */
    private static final double ENOUGH = 0.9;

    private static final double MOST_REQUESTS = 0.5;

    private Advice() {}

    /**
     * @param learns whether the cache could not know the hot keys in advance, as for a trace
     * @param options those that name the workload, as a shell takes them
     */
    static String of(Analysis analysis, boolean learns, String options) {
        if (analysis.gains().isEmpty()) {
            return "A scan is more work than a request for one key, so counts give no gain; measure it with:  "
                    + compare("farreach", options);
        }
        Function<Analysis.Gain, Double> read = gain -> orEndless(learns ? gain.learnedReadCache() : gain.readCache());
        Function<Analysis.Gain, Double> writeBack =
                gain -> orEndless(learns ? gain.learnedWriteBackCache() : gain.writeBackCache());
        Analysis.Gain largest = analysis.gains().get(analysis.gains().size() - 1);
        if (writeBack.apply(largest) < WORTH_IT) {
            return against(analysis, largest, learns, options);
        }
        boolean absorbs = writeBack.apply(largest) > WORTH_IT * read.apply(largest);
        Function<Analysis.Gain, Double> chosen = absorbs ? writeBack : read;
        Analysis.Gain enough = analysis.gains().stream()
                .filter(gain -> chosen.apply(gain) >= ENOUGH * chosen.apply(largest))
                .findFirst()
                .orElseThrow();
        String effect = Double.isInfinite(chosen.apply(enough))
                ? "would answer nearly every request"
                : String.format(
                        Locale.ROOT,
                        "should give up to %.2fx on %d servers",
                        chosen.apply(enough),
                        analysis.rack().servers());
        return String.format(
                Locale.ROOT,
                "A %s cache of %,d slots %s; confirm that with: %s -p cache.size=%d",
                absorbs ? "write-back" : "read",
                enough.slots(),
                effect,
                compare(absorbs ? "farreach" : "netcache", options),
                enough.slots());
    }

    private static String against(Analysis analysis, Analysis.Gain largest, boolean learns, String options) {
        Analysis.Rack rack = analysis.rack();
        long wider = (analysis.valueBytes().p90() + 7) / 8 * 8;
        String no = "A switch cache would not help";
        if (analysis.slotShare() < MOST_REQUESTS && analysis.keyBytes().p50() > rack.keyBytes()) {
            return no + ", since most keys are longer than cache.keybytes; analyze it again without that limit.";
        } else if (analysis.slotShare() < MOST_REQUESTS && wider <= Packet.MAX_INLINE_BYTES) {
            return no + " with slots of " + rack.slotBytes()
                    + " bytes; see what wider ones than hardware has would do with: bin/ycsb analyze" + options
                    + " -p cache.valuebytes=" + wider;
        } else if (analysis.slotShare() < MOST_REQUESTS) {
            return String.format(
                    Locale.ROOT,
                    "%s, since the median value has %,d bytes and no slot holds over %,d; cache on the clients or the servers instead.",
                    no,
                    analysis.valueBytes().p50(),
                    Packet.MAX_INLINE_BYTES);
        } else if (learns && orEndless(largest.writeBackCache()) >= WORTH_IT) {
            return no + " as it is set, since few keys get the " + rack.requestsToAdmit()
                    + " requests that admission needs; try the quickest admission with: " + compare("farreach", options)
                    + " -p cache.sample=1 -p cache.threshold=1";
        }
        return String.format(
                Locale.ROOT,
                "%s, since even %,d slots take under a tenth of the busiest server's requests; add servers instead.",
                no,
                largest.slots());
    }

    private static double orEndless(@Nullable Double gain) {
        return gain == null ? Double.POSITIVE_INFINITY : gain;
    }

    private static String compare(String binding, String options) {
        return "bin/ycsb compare nocache " + binding + " --modes simulated" + options;
    }
}
