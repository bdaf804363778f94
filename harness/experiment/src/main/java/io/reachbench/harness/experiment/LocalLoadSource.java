package io.reachbench.harness.experiment;

import io.reachbench.api.Deployment;
import io.reachbench.client.driver.Driver;
import io.reachbench.client.driver.RunPlan;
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
public record LocalLoadSource(Deployment deployment, WorkloadSource workload, StartBarrier cue) implements LoadSource {
    @Override
    public Outcome drive(Trial trial, RunPlan plan, Watch watch) {
        HitCurve curve = new HitCurve(trial.settings().get(HarnessSettings.HIT_INTERVAL));
        Measurement measured;
        deployment.beginPhase(trial.phase() == Phase.LOAD);
        try (Workload made =
                trial.phase() == Phase.LOAD ? workload.loadPhase() : workload.runPhase(Clock.SYSTEM, plan.seed())) {
            measured = Driver.run(
                    deployment,
                    curve.watch(made),
                    plan,
                    Clock.SYSTEM,
                    watch.stopRequested(),
                    watch.progress(),
                    watch.ledger(),
                    watch.readings(),
                    cue);
        }
        if (curve.isCutShort()) {
            watch.warnings()
                    .accept("the hit ratio was recorded for the first " + HitCurve.MAX_POINTS
                            + " intervals only. Raise hitratio.interval.");
        }
        return new Outcome(measured, curve.points(), Map.of(), List.of());
    }
}
