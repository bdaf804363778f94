package io.reachbench.harness.experiment;

import io.reachbench.api.Setting;
import io.reachbench.api.Status;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.report.diagnosis.Observations;
import io.reachbench.harness.results.Failures;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.series.RunTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One finished trial: what was asked, what was measured, and the figures that follow.
 *
 * @param trial with the window that was used among its settings
 * @param losses a sentence for each role or client that did not last to the end. With any, the result is incomplete
 * @param paused how much of the measured period this process was stopped for. With any, the result is incomplete
 */
public record RunResult(
        Trial trial,
        RunPlan plan,
        Instant started,
        Measurement measured,
        List<HitCurve.Point> hitCurve,
        Map<String, String> facts,
        List<String> warnings,
        List<String> errors,
        List<String> losses,
        Duration paused,
        RunTimeline timeline) {

    /** The hit ratio from which the servers do too little for their load to say anything about capacity. */
    private static final double NEARLY_ALL = 0.98;

    public String binding() {
        return trial.binding().name();
    }

    public RunMode mode() {
        return serverRate() > 0 ? RunMode.CAPPED : RunMode.UNCAPPED;
    }

    /** In op/s. Work that a binding defers to its close counts, except under a cap, which holds only for the period. */
    public double throughput() {
        return mode() == RunMode.CAPPED ? measured.throughput() : measured.overallThroughput();
    }

    /** The cap on each server in op/s, or 0. */
    public long serverRate() {
        return RateCapRules.rateOf(trial);
    }

    /** The part of its cap that the busiest server used. Only for a capped run. */
    public double utilization() {
        return RateCapRules.utilization(serverRate(), measured);
    }

    /** Whether this was a capped run in which the servers were the limit. */
    public boolean saturated() {
        return mode() == RunMode.CAPPED && utilization() >= RateCapRules.SATURATED;
    }

    /** The requests at the busiest server. */
    public long busiestRequests() {
        return measured.serverRequests().stream().reduce(0L, Math::max);
    }

    /** Those that a server or a cache answered. A scan or a read-modify-write is several. */
    public long requests() {
        return measured.serverRequests().stream().reduce(0L, Long::sum)
                + measured.tally().hitsInPeriod();
    }

    /** The busiest server's share of the requests, from 0 to 1. */
    public double busiestShare() {
        return requests() == 0 ? 0 : (double) busiestRequests() / (double) requests();
    }

    /** Whether the servers did enough of the work for their load to say something about the rack's capacity. */
    public boolean serverBound() {
        return busiestRequests() > 0
                && measured.tally().answeredInPeriod() > 0
                && measured.tally().hitRatio() < NEARLY_ALL;
    }

    /** Operations for each request at the busiest server. Scans have none, since their requests are not alike. */
    public OptionalDouble normalizedThroughput() {
        boolean scans = measured.tally().operations().count(Action.SCAN, Status.OK) > 0;
        return serverBound() && !scans && !facts.containsKey(OtherClients.FACT)
                ? OptionalDouble.of((double) measured.tally().answeredInPeriod() / (double) busiestRequests())
                : OptionalDouble.empty();
    }

    /** Whether the JIT compiler took a notable part of the run, despite a warm-up. */
    public boolean cold() {
        return JitWarmup.wasCold(this);
    }

    /** Whether the run had a target and fell short of it. */
    public boolean missedTarget() {
        return Caveats.missedTarget(plan, measured);
    }

    /** Its record, as the only run of its command. */
    public RunRecord record() {
        return new RunRecordBuilder(this).build(binding(), Point.ONLY, 1);
    }

    /** What its diagnosis is made from. */
    Observations observations() {
        Observations.Setup setup = new Observations.Setup(
                (long) plan.threads() * plan.window(),
                plan.target(),
                plan.target() > 0 && !missedTarget(),
                serverRate(),
                saturated(),
                RateCapRules.timeout(trial).orElse(Duration.ZERO),
                properties());
        return new Observations(
                setup, measured.seconds(), measured.tally().answeredInPeriod(), measured.growth(), timeline.series());
    }

    /** Why the run counts as failed, if it does. */
    public List<String> failures() {
        return Failures.of(
                (double) paused.toMillis() / 1e3,
                measured.failed(),
                measured.operations(),
                measured.tally().causes(),
                errors);
    }

    /** Whether every operation did what it should, however long it took. */
    boolean faultless() {
        return measured.failed() == 0 && errors.isEmpty();
    }

    /** The value of every declared property, given or not. */
    public SortedMap<String, String> properties() {
        List<Setting<?>> declared = trial.declaredSettings();
        SortedMap<String, String> properties = new TreeMap<>(trial.settings().asMap());
        properties.keySet().removeIf(name -> declared.stream().noneMatch(setting -> setting.declares(name)));
        declared.stream()
                .filter(setting -> !setting.name().endsWith("*"))
                .forEach(setting -> properties.putIfAbsent(setting.name(), setting.defaultText()));
        return properties;
    }

    /** The settings that gave up a safety promise, as {@code name=value}. */
    public List<String> unsafeSettings() {
        return unsafeSettings(trial);
    }

    static List<String> unsafeSettings(Trial trial) {
        return trial.declaredSettings().stream()
                .filter(setting -> trial.settings().isUnsafe(setting))
                .map(setting -> setting.name() + "=" + trial.settings().text(setting))
                .toList();
    }
}
