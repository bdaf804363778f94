package io.reachbench.harness.results;

import io.reachbench.api.Operation;
import io.reachbench.metrics.Metrics;
import java.util.List;
import java.util.Map;

/** Decides from a run's record which marks it has. */
final class MarkRules {
    /** How fast the wait at a capped server may grow, which is also about how far that overstates the throughput. */
    private static final double SETTLED_GROWTH = 0.05;

    private MarkRules() {}

    static boolean applies(RunMark mark, RunRecord run) {
        RunRecord.Schedule schedule = run.schedule();
        return switch (mark) {
            // Ctrl-C is how a run without a limit is meant to end.
            case INTERRUPTED -> run.interrupted() && !run.plan().endless();
            case PAUSED -> run.pausedSeconds() > 0;
            case INCOMPLETE -> run.incomplete() && !run.has(RunMark.PAUSED);
            case FAILED -> run.hasFailedOperations() || !run.errors().isEmpty();
            case NOT_MEASURED -> run.answeredInPeriod() == 0 && !run.leftOut();
            case MISSED_P99 -> run.search() != null && !run.search().met() && !run.leftOut();
            case UNSETTLED -> run.cap() != null && run.cap().saturated() && measuresCapacity(run) && queueGrew(run);
            case MET_TARGET ->
                schedule != null
                        && schedule.target() > 0
                        && !schedule.missedTarget()
                        && run.search() == null
                        && !run.leftOut();
            case NOT_SATURATED -> serversHadRoom(run) && measuresCapacity(run) && !run.has(RunMark.NOT_PARTITIONED);
            case NOT_PARTITIONED -> run.mode() == RunMode.ROTATION && spreadsKeys(run);
            case SCANS -> run.actions().containsKey(Operation.Kind.SCAN.name());
            case OTHER_CLIENTS -> run.facts().containsKey(RunRecord.OTHER_CLIENTS);
            case NOT_SERVER_BOUND -> run.normalizedThroughput() == null;
            case TOO_SHORT -> run.diagnosis() != null && run.diagnosis().cause() == Cause.TOO_SHORT && !run.leftOut();
            case COLD -> run.cold();
            case DISTURBED ->
                run.simulation() != null
                        && run.simulation().replay() != null
                        && run.simulation().replay().disturbed();
            case KNEW_THE_FUTURE -> knewTheFuture(run);
            case FAULTS -> run.hadFaults();
            case MISSED_TARGET -> schedule != null && schedule.missedTarget() && !run.leftOut();
            case NO_CACHE_HITS ->
                hasSlots(run)
                        && run.phase().equals("run")
                        && run.answeredInPeriod() > 0
                        && run.hitRatio() == 0
                        && !spreadsKeys(run);
            case UNSAFE -> !run.unsafe().isEmpty();
            // These are found by comparing runs.
            case OTHER_MACHINE, WINDOWS_DIFFER, FEW_OPERATIONS -> false;
        };
    }

    /** Release 0.2.0 always looked ahead, and had no property for it. */
    private static boolean knewTheFuture(RunRecord run) {
        Map<String, String> properties = run.properties();
        return run.phase().equals("run")
                && !KnownProperty.TRACE.in(properties).isEmpty()
                && KnownProperty.CACHE_PRELOAD.isOn(properties)
                && hasSlots(run)
                && (KnownProperty.TRACE_LOOKAHEAD.isOn(properties) || !KnownProperty.TRACE_LOOKAHEAD.isIn(properties));
    }

    private static boolean hasSlots(RunRecord run) {
        return !KnownProperty.CACHE_SIZE.in(run.properties()).matches("0*");
    }

    private static boolean spreadsKeys(RunRecord run) {
        return run.roles().stream().anyMatch(role -> role.get(Metrics.COPY_REQUESTS) > 0);
    }

    /** Whether the run went on to its end, and no target held it back. */
    private static boolean measuresCapacity(RunRecord run) {
        return run.search() == null && !run.leftOut() && !run.has(RunMark.MET_TARGET);
    }

    private static boolean serversHadRoom(RunRecord run) {
        SimulationRecord simulation = run.simulation();
        if (simulation != null) {
            // Such a run shows only its window or a link, unless the servers were saturated all the same.
            return (run.hitRatio() >= RunRecord.NEARLY_ALL_HITS || run.facts().containsKey(RunRecord.WINDOW_LIMITED))
                    && simulation.highestUtilization(run.roles(), run.seconds()) < SimulationRecord.SATURATED;
        }
        return run.rotation() != null
                ? !run.rotation().saturated()
                : run.cap() != null && !run.cap().saturated();
    }

    /**
     * While a capped server's queue grows, the other servers and the cache answer more than their share. The slowest
     * operations are those in that queue, so their latency shows its length.
     */
    private static boolean queueGrew(RunRecord run) {
        RunSeries series = run.series();
        int count = Math.min(series.p99().size(), series.size());
        if (count < 2) { // No trend can be seen. A queue that is longer than the warm-up did not form within it.
            double wait = (double) run.latencyMicros().p99() / 1e6;
            return wait > run.plan().warmupSeconds() && wait > SETTLED_GROWTH * run.seconds();
        }
        return riseBetweenHalves(series.p99(), count) / 1e6
                > SETTLED_GROWTH * riseBetweenHalves(series.seconds(), count);
    }

    /** Between medians, so that one stall is no trend. */
    private static double riseBetweenHalves(List<? extends Number> values, int count) {
        return median(values.subList(count - count / 2, count)) - median(values.subList(0, count / 2));
    }

    private static double median(List<? extends Number> values) {
        return Estimate.of(values.stream().mapToDouble(Number::doubleValue).toArray())
                .median();
    }
}
