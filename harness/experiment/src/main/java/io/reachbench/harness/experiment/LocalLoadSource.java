package io.reachbench.harness.experiment;

import io.reachbench.api.Deployment;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Driver;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.Sleeper;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.workload.Workload;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.net.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Load from threads of this process. */
public record LocalLoadSource(Deployment deployment, Clock clock, WorkloadSource workload, StartBarrier barrier)
        implements LoadSource {
    @Override
    public Outcome drive(Settings settings, Phase phase, RunPlan plan, Watch watch) {
        deployment.beginPhase(phase == Phase.LOAD);
        Driver driver = new Driver(
                plan,
                clock,
                Sleeper.SYSTEM,
                watch.stopRequested(),
                watch.progress(),
                watch.collector(),
                watch.readings(),
                barrier);
        return withHitCurve(
                settings,
                phase == Phase.LOAD ? workload.loadPhase() : workload.runPhase(clock, plan.seed()),
                watch,
                watched -> driver.run(deployment, watched));
    }

    /** Has {@code driver} run the workload, records its hit ratio if the settings ask for that, and closes it. */
    public static Outcome withHitCurve(
            Settings settings, Workload workload, Watch watch, Function<Workload, Measurement> driver) {
        HitCurve curve = new HitCurve(settings.get(HarnessSettings.HIT_INTERVAL));
        Measurement measured;
        try (workload) {
            measured = driver.apply(curve.watch(workload));
        }
        if (curve.isCutShort()) {
            watch.warnings()
                    .accept("the hit ratio was recorded for the first " + HitCurve.MAX_POINTS
                            + " intervals only. Raise hitratio.interval.");
        }
        return new Outcome(measured, curve.points(), Map.of(), List.of());
    }
}
