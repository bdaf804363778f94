package io.reachbench.harness.sweep;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.RunRecordBuilder;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.SearchRecord;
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
    private RateSearch() {}

    /**
     * The record is of the run at the highest rate that met the limit, or at the lowest tried if none did.
     *
     * @param runner makes one run, or none if the user has interrupted
     */
    static Optional<RunRecordBuilder> run(Trial trial, Duration limit, Function<Trial, Optional<RunResult>> runner) {
        return runner.apply(trial).map(flatOut -> bisect(trial, limit, flatOut, runner));
    }

    private static RunRecordBuilder bisect(
            Trial trial, Duration limit, RunResult flatOut, Function<Trial, Optional<RunResult>> runner) {
        double fastest = flatOut.measured().throughput();
        if (flatOut.losses().isEmpty()) {
            InitialLoad.requireSuccess(flatOut, "running flat out,");
            if (fastest == 0 && !flatOut.measured().interrupted()) {
                throw new RunFailedException(flatOut.binding() + " answered nothing within search.duration. Raise it");
            }
        }
        int wanted = trial.settings().get(ExperimentSettings.STEPS);
        List<Step> steps = new ArrayList<>();
        RunResult chosen = flatOut;
        double low = 0;
        double high = fastest;
        while (steps.size() < wanted && chosen.losses().isEmpty()) {
            double rate = Math.max(1, Math.rint((low + high) / 2));
            Optional<RunResult> made = runner.apply(trial.with(DriverSettings.TARGET, rate))
                    .filter(run -> !run.measured().interrupted());
            if (made.isEmpty()) {
                break;
            }
            RunResult run = made.get();
            if (!run.losses().isEmpty()) {
                // It would pass for a rate that is too high, and mislead every later step.
                chosen = run;
                break;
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
        boolean complete = chosen.losses().isEmpty();
        SearchRecord search = new SearchRecord(limit.toNanos() / 1000, complete && low > 0, fastest, steps);
        return new RunRecordBuilder(chosen).search(search, complete && steps.size() < wanted);
    }
}
