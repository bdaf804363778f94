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
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Makes one run on its data, whether plain, simulated, a rotation or a search, and describes it for {@code results.json}. */
final class JobRunner {
    private record Subject(Point point, String binding) {}

    private final Datasets datasets;
    private final SimulatedRuns simulated;
    private final RunObserver observer;

    /** Empty for a binding that keeps its own window. */
    private final Map<Subject, Optional<WindowSearch.Choice>> windows = new HashMap<>();

    JobRunner(Datasets datasets, SimulatedRuns simulated, RunObserver observer) {
        this.datasets = datasets;
        this.simulated = simulated;
        this.observer = observer;
    }

    /** Has the later repeats use the window of a run that an earlier start of the sweep made. */
    void noteEarlierRun(RunRecord run) {
        if (run.mode() == RunMode.UNCAPPED) {
            windows.put(
                    new Subject(run.point(), run.binding()),
                    Optional.ofNullable(run.facts().get(WindowSearch.FACT))
                            .map(how -> new WindowSearch.Choice(run.plan().window(), how)));
        }
    }

    /** Finds each binding's window before the first is measured, so that their runs follow each other closely. */
    void searchWindows(Comparison comparison, long seed) {
        for (Comparison.Entry entry : comparison.entries) {
            Subject subject = new Subject(comparison.point, entry.name());
            if (entry.searchesWindow() && !windows.containsKey(subject)) {
                windows.put(
                        subject,
                        datasets.use(entry.trial().with(DriverSettings.SEED, seed), placed -> {
                                    observer.step(entry.name() + ": finding its best window");
                                    return WindowSearch.run(placed, observer.withoutWarnings());
                                })
                                .flatMap(choice -> choice));
            }
        }
    }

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
    Optional<RunRecordBuilder> run(Job job, long seed, long rate, String label) {
        Trial trial = job.trial(seed, rate);
        Optional<Duration> p99 = job.entry().p99();
        if (job.mode() == RunMode.SIMULATED) {
            observer.step(label);
            List<Job> together = job.simulatedTogether();
            List<Trial> compared =
                    together.stream().map(each -> each.trial(seed, rate)).toList();
            int own = together.indexOf(job);
            return p99.isPresent()
                    ? RateSearch.run(trial, p99.get(), step -> simulated.runChanged(compared, own, step))
                    : simulated.run(compared, own).map(RunRecordBuilder::new);
        }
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
        Subject subject = new Subject(job.point(), job.binding());
        Optional<WindowSearch.Choice> choice = windows.getOrDefault(subject, Optional.empty())
                .filter(any -> job.entry().searchesWindow());
        if (choice.isPresent()) {
            Optional<RunResult> result =
                    warm(trial.with(DriverSettings.WINDOW, choice.get().window()), label, observer);
            if (result.filter(run ->
                            WindowSearch.lostRequests(run) && !run.measured().interrupted())
                    .isEmpty()) {
                return result.map(run -> new RunRecordBuilder(run)
                        .fact(WindowSearch.FACT, choice.get().how()));
            }
            observer.warn(job.binding() + " lost requests at its best window of "
                    + choice.get().window() + ", so from repeat " + job.repeat() + " on it runs at its own.");
            windows.put(subject, Optional.empty());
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
