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

/** Load from threads of this process. */
public record LocalLoadSource(Deployment deployment, Clock clock, WorkloadSource workload, StartBarrier barrier)
        implements LoadSource {
    @Override
    public Outcome drive(Settings settings, Phase phase, RunPlan plan, Watch watch) {
        HitCurve curve = new HitCurve(settings.get(HarnessSettings.HIT_INTERVAL));
        Measurement measured;
        deployment.beginPhase(phase == Phase.LOAD);
        try (Workload made = phase == Phase.LOAD ? workload.loadPhase() : workload.runPhase(clock, plan.seed())) {
            measured = new Driver(
                            plan,
                            clock,
                            Sleeper.SYSTEM,
                            watch.stopRequested(),
                            watch.progress(),
                            watch.collector(),
                            watch.readings(),
                            barrier)
                    .run(deployment, curve.watch(made));
        }
        if (curve.isCutShort()) {
            watch.warnings()
                    .accept("the hit ratio was recorded for the first " + HitCurve.MAX_POINTS
                            + " intervals only. Raise hitratio.interval.");
        }
        return new Outcome(measured, curve.points(), Map.of(), List.of());
    }
}
