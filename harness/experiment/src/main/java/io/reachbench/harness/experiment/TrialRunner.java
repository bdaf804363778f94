package io.reachbench.harness.experiment;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.DriverSettings.Arrivals;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.series.Profile;
import io.reachbench.harness.series.RunTimeline;
import io.reachbench.harness.series.SeriesRecorder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;

/** Runs one trial, once: starts its system, drives the load, stops the system and gathers the result. */
public final class TrialRunner {
    private final Trial trial;
    private final RunObserver observer;
    private final TallyCollector collector;
    private final Consumer<Progress> progress;
    private final Consumer<RunResult> slowClose;
    private final Set<String> warnings = new CopyOnWriteArraySet<>();
    private final WorkloadSource workload;
    private final Instant started = Instant.now();

    public TrialRunner(Trial trial, RunObserver observer) {
        this(trial, observer, new TallyCollector(), progress -> {}, soFar -> {});
    }

    /**
     * For a caller that prints or saves figures while the run is under way.
     *
     * @param slowClose takes the result so far if the sessions are slow to close, since they may never finish
     */
    public TrialRunner(
            Trial trial,
            RunObserver observer,
            TallyCollector collector,
            Consumer<Progress> progress,
            Consumer<RunResult> slowClose) {
        this.trial = trial;
        this.observer = observer;
        this.collector = collector;
        this.progress = progress;
        this.slowClose = slowClose;
        Settings settings = trial.settings();
        workload = TraceWorkload.orCore(settings, this::warn);
        if (trial.phase() == Phase.RUN) {
            workload.warn(this::warn);
        }
        if (settings.get(DriverSettings.ARRIVALS) != Arrivals.EVEN && settings.get(DriverSettings.TARGET) == 0) {
            warn(settings.describe(DriverSettings.ARRIVALS) + " has no effect without -target.");
        }
    }

    /** Starts the trial's system, and loads or checks its records. If any of that fails, nothing is left running. */
    public static RunningSystem start(
            Trial trial, WorkloadSource workload, RunObserver observer, Consumer<String> warnings) {
        RecordCheck records = new RecordCheck(trial, workload, observer);
        records.beforeStart();
        RunningSystem system = trial.runtime().start(trial.binding(), trial.settings(), workload, warnings);
        try {
            records.afterStart(system);
            if (trial.loadsFirst()) {
                InitialLoad.into(system, trial, observer);
            }
            return system;
        } catch (RuntimeException e) {
            try (system) {
                throw e;
            }
        }
    }

    /** Stops the system. A failure is added to {@code errors} and not thrown, so that the run's figures are kept. */
    public static void stop(RunningSystem system, Trial trial, List<String> errors) {
        try {
            system.close();
        } catch (RuntimeException e) {
            errors.add(trial.binding().name() + " did not stop cleanly: " + e.getMessage());
        }
    }

    public RunResult run() {
        return measure(start(trial, workload, observer, this::warn), true);
    }

    /** Runs the trial in a system that is ready for it, and leaves that running. */
    public RunResult runIn(RunningSystem system) {
        return measure(system, false);
    }

    private RunResult measure(RunningSystem system, boolean ownsSystem) {
        List<String> errors = new ArrayList<>();
        List<String> losses = new ArrayList<>();
        Map<String, String> facts = new LinkedHashMap<>();
        SeriesRecorder recorder = new SeriesRecorder(collector);
        Trial windowed;
        RunPlan plan;
        LoadSource.Outcome outcome;
        Duration paused;
        try (Profile profile = observer.startProfile();
                PauseWatch pauses = PauseWatch.start()) {
            if (profile != null) {
                warn("Profiling costs some speed. The recording of "
                        + trial.binding().name() + " is " + profile.file());
            }
            int window = trial.settings()
                    .get(DriverSettings.WINDOW)
                    .orElseGet(() -> RateCapRules.defaultWindow(trial, system.deployment()));
            windowed = trial.with(DriverSettings.WINDOW, window);
            plan = RunPlan.from(windowed.settings(), trial.extent());
            Consumer<Progress> listeners = progress.andThen(observer::progress).andThen(recorder::watch);
            Consumer<IntervalReading> readings = recorder::take;
            if (observer.showsStatus()) {
                LiveStatus status = new LiveStatus(collector);
                readings = readings.andThen(status::take);
                listeners = listeners.andThen(now -> {
                    if (!now.last()) {
                        observer.status(status.at(now));
                    }
                });
            }
            var watch = new LoadSource.Watch(observer::stopRequested, listeners, collector, readings, this::warn);
            outcome = system.loadSource(workload, reportingSlowClose(windowed, plan))
                    .drive(windowed.settings(), trial.phase(), plan, watch);

            paused = system.simulation().isPresent()
                    ? Duration.ZERO
                    : pauses.within(collector.startMillis(), outcome.measured().periodNanos());
            errors.addAll(outcome.measured().errors());
            Caveats.unexplainedMisses(windowed, outcome.measured()).ifPresent(errors::add);
            losses.addAll(outcome.losses());
            losses.addAll(system.losses());
            facts.putAll(system.deployment().facts());
        } finally {
            if (ownsSystem) {
                stop(system, trial, errors);
            }
        }

        Measurement measured = outcome.measured();
        if (!paused.isZero()) {
            losses.add(PauseWatch.describe(paused));
        }
        facts.putAll(outcome.facts());
        if (system.countsOtherClients()) {
            OtherClients.find(plan, measured).ifPresent(others -> facts.put(RunRecord.OTHER_CLIENTS, others));
        }
        if (ownsSystem && trial.loadsFirst()) {
            facts.put("loaded", "just before the run, in the same deployment");
        }
        Caveats.of(windowed, plan, measured).forEach(this::warn);
        return new RunResult(
                windowed,
                plan,
                started,
                measured,
                outcome.hitCurve(),
                TransportUsed.in(facts, measured.growth()),
                List.copyOf(warnings),
                List.copyOf(errors),
                List.copyOf(losses),
                paused,
                recorder.finish(),
                system.simulation().orElse(null));
    }

    private StartBarrier reportingSlowClose(Trial windowed, RunPlan plan) {
        return new StartBarrier() {
            @Override
            public void closingIsSlow(Measurement soFar) {
                slowClose.accept(new RunResult(
                        windowed,
                        plan,
                        started,
                        soFar,
                        List.of(),
                        Map.of(),
                        List.copyOf(warnings),
                        soFar.errors(),
                        List.of("the binding had not closed when this was saved"),
                        Duration.ZERO,
                        RunTimeline.NONE,
                        null));
            }
        };
    }

    private void warn(String sentence) {
        warnings.add(sentence);
        observer.warn(sentence);
    }
}
