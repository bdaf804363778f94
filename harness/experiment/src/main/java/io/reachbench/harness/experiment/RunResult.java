package io.reachbench.harness.experiment;

import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.harness.series.RunTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
        RunTimeline timeline,
        @Nullable SimulationRecord simulation) {

    public String binding() {
        return trial.binding().name();
    }

    public RunMode mode() {
        if (simulation != null) {
            return RunMode.SIMULATED;
        }
        return RateCapRules.rateOf(trial) > 0 ? RunMode.CAPPED : RunMode.UNCAPPED;
    }

    public RunResult withFact(String name, String text) {
        Map<String, String> more = new LinkedHashMap<>(facts);
        more.put(name, text);
        return new RunResult(
                trial, plan, started, measured, hitCurve, more, warnings, errors, losses, paused, timeline, simulation);
    }

    /** The requests at the busiest server. */
    public long busiestRequests() {
        return measured.serverRequests().stream().reduce(0L, Math::max);
    }

    /** Whether the servers did enough of the work for their load to say something about the rack's capacity. */
    public boolean serverBound() {
        return busiestRequests() > 0
                && measured.tally().answeredInPeriod() > 0
                && measured.tally().hitRatio() < RunRecord.NEARLY_ALL_HITS;
    }

    /** Whether the run had a target and fell short of it. */
    public boolean missedTarget() {
        return Caveats.missedTarget(plan, measured);
    }

    /** Its record, as the only run of its command. */
    public RunRecord record() {
        return new RunRecordBuilder(this).build(binding(), Point.ONLY, 1);
    }

    /** Why the run counts as failed, if it does. */
    public List<String> failures() {
        return record().failures();
    }
}
