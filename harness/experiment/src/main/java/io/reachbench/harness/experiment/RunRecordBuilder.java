package io.reachbench.harness.experiment;

import io.reachbench.api.Status;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.Latencies;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.Outcomes;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.report.diagnosis.Diagnosis;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RotationRecord;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.RunRecord.ActionResult;
import io.reachbench.harness.results.RunRecord.Latency;
import io.reachbench.harness.results.SearchRecord;
import io.reachbench.harness.series.RunTimeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Makes the record of a finished trial. A search or a rotation replaces some of the trial's figures with its own. */
public final class RunRecordBuilder {
    private final RunResult run;
    private final List<String> warnings;
    private final Map<String, String> facts;

    private double throughput;
    private Measurement operations;
    private boolean interrupted;
    private Duration paused;
    private List<String> losses;
    private List<String> errors;
    private @Nullable RotationRecord rotation;
    private @Nullable SearchRecord search;

    public RunRecordBuilder(RunResult run) {
        this.run = run;
        warnings = new ArrayList<>(run.warnings());
        facts = new LinkedHashMap<>(run.facts());
        // Work that a binding defers to its close counts, except under a cap, which holds only for the period.
        throughput = run.mode() == RunMode.CAPPED
                ? run.measured().throughput()
                : run.measured().overallThroughput();
        operations = run.measured();
        interrupted = operations.interrupted();
        paused = run.paused();
        losses = run.losses();
        errors = run.errors();
    }

    public RunRecordBuilder fact(String name, String text) {
        facts.put(name, text);
        return this;
    }

    /** The trial is the step that a search ended with. */
    public RunRecordBuilder search(SearchRecord search, boolean interrupted) {
        this.search = search;
        this.interrupted = interrupted;
        return this;
    }

    /**
     * The trial is a rotation's survey.
     *
     * @param rounds the operations of all rounds together
     * @param paused and {@code losses} are those of the survey and the rounds
     */
    public RunRecordBuilder rotation(
            RotationRecord rotation,
            double total,
            Measurement rounds,
            Duration paused,
            List<String> losses,
            List<String> caveats) {
        this.rotation = rotation;
        this.paused = paused;
        this.losses = losses;

        throughput = total;
        operations = rounds;
        interrupted = rounds.interrupted();
        errors = rounds.errors();
        warnings.addAll(caveats);
        return this;
    }

    /** @param binding its name in the results, which may hold properties */
    public RunRecord build(String binding, Point point, int repeat) {
        return build(binding, point, repeat, diagnose(build(binding, point, repeat, null)));
    }

    private RunRecord build(String binding, Point point, int repeat, @Nullable Finding diagnosis) {
        Measurement measured = run.measured();
        RunTimeline timeline = run.timeline();
        Outcomes outcomes = operations.outcomes();
        long requests = measured.serverRequests().stream().reduce(0L, Long::sum)
                + measured.tally().hitsInPeriod();
        return new RunRecord(
                binding,
                rotation == null ? run.mode() : RunMode.ROTATION,
                run.trial().phase().toString(),
                run.trial().workload().summary(),
                run.started().toString(),
                Installation.commit(),
                Installation.machine(),
                interrupted,
                (double) paused.toMillis() / 1e3,
                JitWarmup.wasCold(run),
                !losses.isEmpty(),
                losses,
                measured.seconds(),
                (double) measured.closingNanos() / 1e9,
                operations.operations(),
                operations.failed(),
                operations.missing(),
                measured.tally().answeredInPeriod(),
                throughput,
                measured.tally().hitRatio(),
                run.hitCurve().stream()
                        .map(each -> new RunRecord.HitPoint(each.operations(), each.hitRatio()))
                        .toList(),
                measured.serverRequests(),
                requests,
                requests == 0 ? 0 : (double) run.busiestRequests() / (double) requests,
                normalizedThroughput(),
                diagnosis,
                timeline.backlog(),
                timeline.engineMemoryBytes(),
                cap(),
                latency(operations.latencyMicros()),
                new RunRecord.OutcomeCounts(
                        outcomes.scheduled(),
                        outcomes.completed(),
                        outcomes.failed(),
                        outcomes.unknown(),
                        outcomes.unsent()),
                measured.paced() ? latency(measured.intendedLatencyMicros()) : null,
                measured.paced() ? schedule() : null,
                actions(operations.tally()),
                keySpaces(),
                plan(),
                operations.tally().causes(),
                errors,
                warnings,
                run.trial().unsafeSettings(),
                facts,
                Catalog.valuesOf(run.trial().declaredSettings(), run.trial().settings()),
                operations.growth().sessionTotals(),
                measured.growth().sessions(),
                measured.growth().roles(),
                timeline.series(),
                timeline.intervalLog(),
                rotation,
                search,
                run.simulation(),
                repeat,
                point);
    }

    /** A survey's diagnosis would say nothing of the rounds that a rotation's total comes from. */
    private @Nullable Finding diagnose(RunRecord record) {
        if (record.pausedSeconds() > 0) {
            return Diagnosis.ofPause(
                    record.pausedSeconds(), record.seconds() + (rotation == null ? 0 : operations.seconds()));
        } else if (rotation == null) {
            return Diagnosis.of(record);
        }
        return interrupted || rotation.rounds().isEmpty() ? null : Diagnosis.ofRotation(rotation);
    }

    /** Operations for each request at the busiest server. Scans have none, since their requests are not alike. */
    private @Nullable Double normalizedThroughput() {
        OutcomeTally tally = run.measured().tally();
        boolean comparable = tally.operations().count(Action.SCAN, Status.OK) == 0
                && !run.facts().containsKey(RunRecord.OTHER_CLIENTS);
        return comparable && run.serverBound()
                ? (double) tally.answeredInPeriod() / (double) run.busiestRequests()
                : null;
    }

    private RunRecord.@Nullable Cap cap() {
        long rate = RateCapRules.rateOf(run.trial());
        if (rate == 0) {
            return null;
        }
        double utilization = RateCapRules.utilization(rate, run.measured());
        double writeBacks = RateCapRules.writeBackShare(rate, run.measured());
        return new RunRecord.Cap(rate, utilization, writeBacks, utilization >= RateCapRules.SATURATED);
    }

    private RunRecord.Schedule schedule() {
        return new RunRecord.Schedule(
                run.plan().target(), run.missedTarget(), run.measured().tally().maxLagNanos() / 1000);
    }

    private RunRecord.Plan plan() {
        RunPlan plan = run.plan();
        RunPlan.Extent extent = plan.extent();
        return new RunRecord.Plan(
                run.trial().endless(),
                plan.threads(),
                plan.window(),
                plan.seed(),
                extent.warmup().toNanos() / 1e9,
                extent.operations(),
                extent.time().toNanos() / 1e9);
    }

    private @Nullable Map<String, RunRecord.KeySpaceResult> keySpaces() {
        Map<String, RunRecord.KeySpaceResult> results = new LinkedHashMap<>();
        operations
                .tally()
                .keySpaces()
                .forEach((name, tally) -> results.put(
                        name,
                        new RunRecord.KeySpaceResult(
                                tally.operations().count(status -> true),
                                tally.hitRatio(),
                                latency(tally.operations().micros(action -> true, Status::answered)),
                                actions(tally))));
        return results.isEmpty() ? null : results;
    }

    private Map<String, ActionResult> actions(OutcomeTally tally) {
        Latencies latencies = tally.operationsAndSteps();
        Map<String, ActionResult> actions = new LinkedHashMap<>();
        for (Action action : Action.values()) {
            Map<String, Long> statuses = new LinkedHashMap<>();
            for (Status status : Status.values()) {
                if (latencies.count(action, status) > 0) {
                    statuses.put(status.name(), latencies.count(action, status));
                }
            }
            if (!statuses.isEmpty()) {
                Histogram micros = latencies.micros(action::equals, Status::answered);
                Histogram fromDue = tally.micros(key -> key.timing().scheduled()
                        && key.action() == action
                        && key.status().answered());
                actions.put(
                        action.label(),
                        new ActionResult(statuses, latency(micros), operations.paced() ? latency(fromDue) : null));
            }
        }
        return actions;
    }

    private static Latency latency(Histogram micros) {
        return new Latency(
                micros.getTotalCount(),
                micros.getMean(),
                micros.getMinValue(),
                micros.getValueAtPercentile(50),
                micros.getValueAtPercentile(95),
                micros.getValueAtPercentile(99),
                micros.getValueAtPercentile(99.9),
                micros.getMaxValue());
    }
}
