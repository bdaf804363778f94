package io.reachbench.harness.experiment;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.Driver;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.TallyCollector;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What issues a trial's operations: threads of this process, or clients on other hosts. */
public interface LoadSource {
    /**
     * The callbacks of a run. See {@link Driver#run} for each.
     *
     * @param collector a new one, which collects the outcomes
     */
    record Watch(
            BooleanSupplier stopRequested,
            Consumer<Progress> progress,
            TallyCollector collector,
            Consumer<IntervalReading> readings,
            Consumer<String> warnings) {}

    /**
     * What the clients measured.
     *
     * @param facts of the clients, which win over the deployment's
     * @param losses a sentence for each client that did not last to the end
     */
    record Outcome(
            Measurement measured, List<HitCurve.Point> hitCurve, Map<String, String> facts, List<String> losses) {}

    /** @param settings with the window among them */
    Outcome drive(Settings settings, Phase phase, RunPlan plan, Watch watch);
}
