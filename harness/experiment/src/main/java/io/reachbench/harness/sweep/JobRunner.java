package io.reachbench.harness.sweep;

import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.JitWarmup;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunRecordBuilder;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.harness.results.RunMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Makes one run on its data, whether plain, a rotation or a search, and describes it for {@code results.json}. */
record JobRunner(Datasets datasets, RunObserver observer) {
    /** Returns a rate for capped runs. */
    long probe(List<Trial> probes, long seed) {
        List<RunResult> results = new ArrayList<>();
        for (Trial probe : probes) {
            String label = probe.binding().name() + ": a short trial run";
            once(probe.with(DriverSettings.SEED, seed), label, observer.withoutWarnings())
                    .ifPresent(results::add);
            results.forEach(result -> InitialLoad.requireSuccess(result, "probing"));
        }
        return RateCapRules.chooseRate(results);
    }

    /** Returns nothing if the user interrupted before the run began. */
    Optional<RunRecordBuilder> run(Job job, Trial trial, String label) {
        Optional<Duration> p99 = job.entry().p99();
        if (p99.isPresent()) {
            observer.step(label);
            return RateSearch.run(trial, p99.get(), step -> warm(step, "  " + pace(step), observer.withoutWarnings()));
        }
        if (job.mode() == RunMode.ROTATION) {
            return datasets.use(trial, placed -> {
                observer.step(label);
                return Rotation.run(placed, observer);
            });
        }
        return warm(trial, label, observer).map(RunRecordBuilder::new);
    }

    private Optional<RunResult> warm(Trial trial, String label, RunObserver listener) {
        return JitWarmup.untilWarm(observer, () -> once(trial, label, listener));
    }

    private Optional<RunResult> once(Trial trial, String label, RunObserver listener) {
        return datasets.use(trial, placed -> {
            observer.step(label);
            return new TrialRunner(placed, listener).run();
        });
    }

    private static String pace(Trial trial) {
        double target = trial.settings().get(DriverSettings.TARGET);
        return target == 0 ? "flat out" : String.format(Locale.ROOT, "at %,.0f op/s", target);
    }
}
