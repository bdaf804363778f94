package io.reachbench.harness.sweep;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.SearchRecord.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the highest rate at which a store keeps its p99 within a limit. A run flat out gives the upper bound, and the
 * rest is bisection, which takes it that a lower rate is never worse.
 */
final class RateSearch {

    /**
     * @param run at the highest rate that met the limit, or at the lowest tried if none did
     * @param interrupted whether the user stopped the search
     */
    record Outcome(RunResult run, boolean met, boolean interrupted, double flatOut, List<Step> steps) {}

    private RateSearch() {}

    /** @param runner makes one run, or none if the user has interrupted */
    static Optional<Outcome> run(Trial trial, Duration limit, Function<Trial, Optional<RunResult>> runner) {
        return runner.apply(trial).map(flatOut -> {
            if (!flatOut.losses().isEmpty()) {
                return new Outcome(flatOut, false, false, flatOut.measured().throughput(), List.of());
            }
            InitialLoad.requireSuccess(flatOut, "running flat out,");
            if (flatOut.measured().throughput() == 0 && !flatOut.measured().interrupted()) {
                throw new RunFailedException(flatOut.binding() + " answered nothing within search.duration. Raise it");
            }
            return bisect(trial, limit, flatOut, runner);
        });
    }

    private static Outcome bisect(
            Trial trial, Duration limit, RunResult flatOut, Function<Trial, Optional<RunResult>> runner) {
        int wanted = trial.settings().get(ExperimentSettings.STEPS);
        List<Step> steps = new ArrayList<>();
        RunResult chosen = flatOut;
        double low = 0;
        double high = flatOut.measured().throughput();
        while (steps.size() < wanted) {
            double rate = Math.max(1, Math.rint((low + high) / 2));
            Optional<RunResult> made = runner.apply(trial.with(DriverSettings.TARGET, rate))
                    .filter(run -> !run.measured().interrupted());
            if (made.isEmpty()) {
                break;
            }
            RunResult run = made.get();
            if (!run.losses().isEmpty()) {
                // It would pass for a rate that is too high, and mislead every later step.
                return new Outcome(run, false, false, flatOut.measured().throughput(), steps);
            }
            long p99 = run.measured().intendedLatencyMicros().getValueAtPercentile(99);
            // Operations that failed or were never sent are in no percentile.
            boolean met = p99 * 1000 <= limit.toNanos()
                    && run.measured().operations() > 0
                    && run.failures().isEmpty()
                    && !run.missedTarget();
            steps.add(new Step(rate, run.measured().throughput(), p99, met));
            if (met || low == 0) {
                chosen = run;
            }
            low = met ? rate : low;
            high = met ? high : rate;
        }
        return new Outcome(
                chosen, low > 0, steps.size() < wanted, flatOut.measured().throughput(), steps);
    }
}
