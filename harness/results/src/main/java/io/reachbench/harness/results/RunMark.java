package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * What a reader must know of a run before quoting it, and which figures that rules out. {@link MarkRules} finds
 * them, and every output takes its marks and its reasons for withholding from here. The gravest comes first.
 */
public enum RunMark {
    INTERRUPTED(Effect.RUN_LEFT_OUT, "a run was interrupted"),
    PAUSED(Effect.RUN_LEFT_OUT, "the process was stopped for a part of a run"),
    INCOMPLETE(Effect.RUN_LEFT_OUT, "a role or a client did not last to the end of a run"),
    FAILED(Effect.ALL_WITHHELD, "a run failed"),
    NOT_MEASURED(Effect.ALL_WITHHELD, "nothing was measured"),
    MISSED_P99(Effect.ALL_WITHHELD, "no rate kept the p99 within its limit"),
    NOT_PARTITIONED(
            Effect.TIMING_WITHHELD,
            "the switch spread keys over all servers, so two at a time do not add up to a rack; use the simulated or capped mode"),
    OTHER_MACHINE(Effect.TIMED_GAIN_WITHHELD, "the two runs were made on different machines"),
    UNSETTLED(
            Effect.GAINS_WITHHELD,
            "the queue at the busiest server was still growing, which overstates the throughput; raise capped.settle"
                    + " or lower window"),
    MET_TARGET(Effect.TIMED_GAIN_WITHHELD, "a run kept up with its target, so its throughput is not its capacity"),
    NOT_SATURATED(Effect.TIMED_GAIN_WITHHELD, "the busiest server was not saturated, so something else was the limit"),
    SCANS(Effect.NORMALIZED_WITHHELD, "the workload scans, and a page of a scan is more work than another request"),
    OTHER_CLIENTS(
            Effect.NORMALIZED_WITHHELD,
            "the cluster served other clients too, so the servers' counts are not this run's"),
    NOT_SERVER_BOUND(
            Effect.NORMALIZED_WITHHELD,
            "the cache answered nearly everything, so the ratio would mean nothing; use more records than it holds"),
    TOO_SHORT(Effect.TIMING_MARKED, "a run was too short to reach any limit"),
    COLD(Effect.TIMING_MARKED, "the JIT compiler was still at work during a run"),
    DISTURBED(Effect.TIMING_MARKED, "other threads took the core on which the server was measured"),
    MISSED_TARGET(Effect.TIMING_MARKED, "a run fell behind its target"),
    WINDOWS_DIFFER(
            Effect.TIMING_MARKED,
            "the two bindings kept different numbers of operations outstanding, which bears on throughput and latency; -p window=N"
                    + " sets one for both, and a binding that blocks needs -threads"),
    FEW_OPERATIONS(Effect.NORMALIZED_MARKED, "it rests on under a million operations, so chance plays a part"),
    NO_CACHE_HITS(Effect.ALL_MARKED, "the cache answered no request, so the figure says nothing about caching"),
    KNEW_THE_FUTURE(Effect.ALL_MARKED, "the cache was preloaded from the requests that it was measured on"),
    FAULTS(Effect.ALL_MARKED, "roles were killed during the run, as sim.faults asked"),
    UNSAFE(Effect.ALL_MARKED, "a setting gave up a safety promise");

    /** What a mark may bear on. */
    public enum Subject {
        /** A binding's own throughput, latency and hit ratio. */
        FIGURES,
        TIMED_GAIN,
        NORMALIZED_GAIN
    }

    private enum Effect {
        /** An accident that says nothing of the store, so other repeats stand without this one. */
        RUN_LEFT_OUT,
        ALL_WITHHELD,
        GAINS_WITHHELD,
        TIMING_WITHHELD,
        TIMED_GAIN_WITHHELD,
        NORMALIZED_WITHHELD,
        ALL_MARKED,
        TIMING_MARKED,
        NORMALIZED_MARKED
    }

    private final Effect effect;
    private final String reason;

    RunMark(Effect effect, String reason) {
        this.effect = effect;
        this.reason = reason;
    }

    /** Whether the run is in no median, and a resumed sweep makes it again. */
    public boolean leavesRunOut() {
        return effect == Effect.RUN_LEFT_OUT;
    }

    public boolean withholds(Subject subject) {
        return switch (effect) {
            case RUN_LEFT_OUT, ALL_WITHHELD -> true;
            case GAINS_WITHHELD -> subject != Subject.FIGURES;
            case TIMING_WITHHELD -> subject != Subject.NORMALIZED_GAIN;
            case TIMED_GAIN_WITHHELD -> subject == Subject.TIMED_GAIN;
            case NORMALIZED_WITHHELD -> subject == Subject.NORMALIZED_GAIN;
            case ALL_MARKED, TIMING_MARKED, NORMALIZED_MARKED -> false;
        };
    }

    /** Whether it is shown beside the subject. A count does not depend on what limited the speed. */
    public boolean concerns(Subject subject) {
        return switch (effect) {
            case RUN_LEFT_OUT, ALL_WITHHELD, GAINS_WITHHELD, ALL_MARKED -> true;
            case TIMING_WITHHELD, TIMED_GAIN_WITHHELD, TIMING_MARKED -> subject != Subject.NORMALIZED_GAIN;
            case NORMALIZED_WITHHELD, NORMALIZED_MARKED -> subject == Subject.NORMALIZED_GAIN;
        };
    }

    /** Its name in {@code results.json} and the CSV files. */
    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its name in a table. */
    public String words() {
        return this == NOT_SERVER_BOUND ? "not server-bound" : id().replace('_', ' ');
    }

    /** A clause that can follow "because". */
    public String reason() {
        return reason;
    }
}
