package io.reachbench.harness.report.diff;

import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One figure in both sets of results, or in one.
 *
 * @param shift from the old to the new, or null if they cannot be compared
 * @param note why the verdict is not simply what the interval says
 */
record FigureChange(
        Sample.Key key,
        @Nullable Sample old,
        @Nullable Sample now,
        @Nullable Shift shift,
        Verdict verdict,
        String note) {
    /** The factors by which single runs of one build may differ on a shared machine. They stand in for an interval. */
    private static final double COUNTED_NOISE = 1.15;

    private static final double SIMULATED_GAIN_NOISE = 1.5;
    private static final double GAIN_NOISE = 2;
    private static final double TIMED_NOISE = 3;
    private static final double TAIL_NOISE = 10;

    /**
     * @param failed whether the figure's point ended with an error in the new results
     * @param filesMachinesDiffer decides for runs of release 0.2.0, which do not name their own
     */
    static FigureChange of(
            Sample.Key key,
            @Nullable Sample old,
            @Nullable Sample now,
            boolean failed,
            boolean filesMachinesDiffer,
            double tolerance) {
        if (old == null || old.withheld() != null) {
            boolean fails = now != null && now.withheld() == RunMark.FAILED && key.kind() == Sample.Kind.THROUGHPUT;
            return new FigureChange(
                    key,
                    old,
                    now,
                    null,
                    fails ? Verdict.UNCLEAR : Verdict.NOT_JUDGED,
                    old == null ? "only in NEW" : "");
        } else if (now == null || now.withheld() != null) {
            boolean broke = failed
                    || (now != null && (now.withheld() == RunMark.FAILED || now.withheld() == RunMark.MISSED_P99));
            return new FigureChange(
                    key,
                    old,
                    now,
                    null,
                    broke ? Verdict.REGRESSION : Verdict.UNCLEAR,
                    now != null ? "" : failed ? "its point failed" : "only in OLD");
        }
        return new Judge(old, now, filesMachinesDiffer, tolerance).change();
    }

    /** The rules for a figure that both sides have. */
    private record Judge(Sample old, Sample now, boolean filesMachinesDiffer, double tolerance) {
        FigureChange change() {
            boolean capsDiffer =
                    differs(run -> run.cap() == null ? 0 : run.cap().rate());
            if (kind() == Sample.Kind.THROUGHPUT && capsDiffer && isCapacityUnderCap()) {
                Shift perCap = Shift.of(perCap(old), perCap(now));
                return result(perCap, verdict(perCap), "in units of the cap");
            }
            Shift shift = Shift.of(old.values(), now.values());
            boolean closedLoop = !now.runs().get(0).paced();
            if (kind().isLatency()
                    && (capsDiffer
                            || differs(RunRecord::paced)
                            || (closedLoop && differs(run -> run.plan().outstanding())))) {
                return result(shift, Verdict.NOT_JUDGED, capsDiffer ? "the caps differ" : "the loads differ");
            }
            Verdict verdict = verdict(shift);
            String note = verdict == Verdict.UNCLEAR && !shift.hasInterval() ? "too few repeats" : "";
            boolean moved = both().anyMatch(run -> run.machine() == null)
                    ? filesMachinesDiffer
                    : differs(run -> MachineDescription.processorOf(run.machine()));
            if (followsMachine() && moved) {
                verdict = Verdict.UNCLEAR;
                note = "another machine";
            } else if (followsMachine() && verdict != Verdict.UNCLEAR && hasSpeeds()) {
                double faster = speed(now) / speed(old);
                Verdict atOneSpeed = verdict(shift.times(kind().isLatency() ? faster : 1 / faster));
                if (atOneSpeed != verdict) {
                    boolean fine = EnumSet.of(Verdict.BETTER, Verdict.WITHIN).containsAll(List.of(verdict, atOneSpeed));
                    verdict = fine ? Verdict.WITHIN : Verdict.UNCLEAR;
                    note = fine ? "" : "the machine's speed changed";
                }
            }
            // Without a schedule, latency is the window over the throughput, and its tail is never known to a few
            // percent.
            boolean decides = !(kind().isLatency() && closedLoop && verdict == Verdict.UNCLEAR);
            return result(shift, decides ? verdict : Verdict.NOT_JUDGED, decides ? note : "");
        }

        private Verdict verdict(Shift shift) {
            if (old.repeats().equals(now.repeats()) && shift.factor() == 1) {
                return Verdict.WITHIN;
            }
            Shift good = kind().isLatency() ? shift.inverse() : shift;
            double noise = shift.hasInterval() ? 1 : assumedNoise();
            double worst = kind().isLatency() ? 1 / (1 + tolerance) : 1 - tolerance;
            if (good.high() * noise < worst) {
                return Verdict.REGRESSION;
            }
            return good.low() / noise > 1 + tolerance
                    ? Verdict.BETTER
                    : good.low() / noise >= worst ? Verdict.WITHIN : Verdict.UNCLEAR;
        }

        private double assumedNoise() {
            return switch (kind()) {
                case HIT_RATIO, NORMALIZED_GAIN -> COUNTED_NOISE;
                case GAIN ->
                    old.key().mode() == RunMode.CAPPED
                            ? COUNTED_NOISE
                            : old.key().mode() == RunMode.SIMULATED ? SIMULATED_GAIN_NOISE : GAIN_NOISE;
                case THROUGHPUT -> followsMachine() ? TIMED_NOISE : COUNTED_NOISE;
                case P50 -> TIMED_NOISE;
                case P99 -> TAIL_NOISE;
            };
        }

        /** A gain's two runs had one machine, and neither a count nor a run that a cap or a target held back depends on it. */
        private boolean followsMachine() {
            boolean held = Stream.of(old, now)
                    .flatMap(sample -> sample.runs().stream())
                    .allMatch(run -> run.has(RunMark.MET_TARGET));
            boolean givenCost = now.runs().stream()
                    .allMatch(
                            run -> run.simulation() != null && run.simulation().replay() == null);
            return !givenCost
                    && (kind().isLatency() || (kind() == Sample.Kind.THROUGHPUT && !held && !isCapacityUnderCap()));
        }

        private boolean isCapacityUnderCap() {
            return both().allMatch(run -> run.cap() != null && run.cap().saturated());
        }

        private boolean hasSpeeds() {
            return both().allMatch(run -> speedOf(run) > 0);
        }

        private static double speed(Sample sample) {
            return new Figures(sample.runs()).median(FigureChange::speedOf);
        }

        private static double[] perCap(Sample sample) {
            return sample.runs().stream()
                    .mapToDouble(run -> run.rawThroughput()
                            / (double) Objects.requireNonNull(run.cap()).rate())
                    .toArray();
        }

        private boolean differs(Function<RunRecord, Object> aspect) {
            Function<Sample, Set<Object>> all =
                    sample -> sample.runs().stream().map(aspect).collect(Collectors.toSet());
            return !all.apply(old).equals(all.apply(now));
        }

        private Stream<RunRecord> both() {
            return Stream.concat(old.runs().stream(), now.runs().stream());
        }

        private Sample.Kind kind() {
            return old.key().kind();
        }

        private FigureChange result(Shift shift, Verdict verdict, String note) {
            return new FigureChange(old.key(), old, now, shift, verdict, note);
        }
    }

    /** 0 if it was not recorded. */
    static double speedOf(RunRecord run) {
        String speed = run.facts().getOrDefault(RunRecord.MACHINE_SPEED, "");
        return speed.matches("\\d{1,9}(\\.\\d+)?") ? Double.parseDouble(speed) : 0;
    }
}
