package io.reachbench.harness.sweep;

import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.rotation.Rotation;
import io.reachbench.server.ServerSettings;

/** One run to be made. Repeats count from 1. */
record Job(Comparison comparison, Comparison.Entry entry, int repeat) {
    /** For the first estimate of the time, before anything has been measured. */
    private static final double GUESSED_OPERATIONS_PER_SECOND = 150_000;

    Point point() {
        return comparison.point();
    }

    RunMode mode() {
        return entry.mode();
    }

    String binding() {
        return entry.name();
    }

    boolean made(RunRecord run) {
        return run.repeat() == repeat
                && run.binding().equals(binding())
                && run.mode() == mode()
                && run.point().equals(point());
    }

    /** Each repeat has a seed of its own, so that the spread of the repeats includes the luck of the draws. */
    Trial trial(long seed, long rate) {
        Trial planned = entry.trial();
        long first = planned.settings().get(DriverSettings.SEED).orElse(seed);
        Trial seeded = planned.with(DriverSettings.SEED, first + repeat - 1);
        if (mode() != RunMode.CAPPED) {
            return seeded;
        }
        Trial capped = seeded.with(ServerSettings.RATE, rate);
        return capped.timed(
                capped.extent().warmup(),
                capped.extent().time(),
                deployment -> RateCapRules.window(capped, deployment));
    }

    double guessedSeconds() {
        Trial trial = entry.trial();
        double seconds = guessedSeconds(trial);
        if (mode() == RunMode.ROTATION) {
            return seconds + (double) Rotation.lengthOfRounds(trial.settings()).toMillis() / 1e3;
        }
        return entry.p99().isPresent() ? seconds * (1 + trial.settings().get(ExperimentSettings.STEPS)) : seconds;
    }

    static double guessedSeconds(Trial trial) {
        RunPlan.Extent extent = trial.extent();
        double target = trial.settings().get(DriverSettings.TARGET);
        double byCount = (double) extent.operations() / (target > 0 ? target : GUESSED_OPERATIONS_PER_SECOND);
        double byTime = (double) extent.time().toMillis() / 1e3;
        double measured = byCount == 0 || byTime == 0 ? Math.max(byCount, byTime) : Math.min(byCount, byTime);
        return (double) trial.runtime()
                                .timeToStartAndStop()
                                .plus(extent.warmup())
                                .toMillis()
                        / 1e3
                + measured;
    }
}
