package io.reachbench.harness.experiment;

import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.DriverSettings.Arrivals;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.series.Profile;
import io.reachbench.harness.series.RunTimeline;
import io.reachbench.harness.series.SeriesRecorder;
import io.reachbench.server.ServerSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * One phase of a workload against one binding, in a deployment of its own.
 *
 * @param defaultWindow chooses the window if the user set none
 * @param loadsFirst whether the records are loaded into that deployment before the phase
 */
public record Trial(
        Binding binding,
        Settings settings,
        Phase phase,
        RunPlan.Extent extent,
        ToIntFunction<Deployment> defaultWindow,
        boolean loadsFirst) {

    /** The phase as the settings describe it. Throws {@code BadInputException} if they contradict each other. */
    public static Trial of(Binding binding, Settings asked, Phase phase) {
        Settings given = binding instanceof Distributed distributed ? distributed.fit(asked) : asked;
        WorkloadSource source = TraceWorkload.orCore(given, warning -> {});
        boolean load = phase == Phase.LOAD;
        Settings settings = load ? given.with(DriverSettings.WARMUP.name(), "0") : given;
        // A trace ends by itself.
        long operations = 0;
        if (source instanceof CoreWorkload core) {
            operations = load ? core.recordsToLoad() : settings.get(WorkloadSettings.OPERATION_COUNT);
        }
        RunPlan.Extent extent = RunPlan.Extent.from(settings, operations);
        Trial plain = new Trial(binding, settings, phase, extent, Deployment::preferredWindow, false);
        return RateCapRules.rateOf(plain) == 0
                ? plain
                : new Trial(
                        binding,
                        settings,
                        phase,
                        extent,
                        deployment -> RateCapRules.windowOfOneRun(plain, deployment),
                        false);
    }

    /** Another trial on this one's data. Fitting it to a cluster anew must not lose the directory that this one was given. */
    public Trial onSameData(Settings other, Phase otherPhase) {
        Trial fitted = of(binding, other, otherPhase);
        return settings.isSet(ServerSettings.DATADIR) && !fitted.settings.isSet(ServerSettings.DATADIR)
                ? fitted.with(ServerSettings.DATADIR.name(), settings.text(ServerSettings.DATADIR))
                : fitted;
    }

    /** The same trial, after a load of its own. Throws {@code BadInputException} if the settings describe no load. */
    public Trial loadingFirst() {
        var unused = InitialLoad.before(this);
        return new Trial(binding, settings, phase, extent, defaultWindow, true);
    }

    /** The same trial in a deployment that is ready for it, and that it leaves running. */
    public Trial in(Deployment deployment) {
        return new Trial(new Standing(binding, deployment), settings, phase, extent, defaultWindow, false);
    }

    public Retention retention() {
        return Retention.of(binding, settings);
    }

    /** What to tell the user as it begins. */
    public String announcement() {
        return binding.name() + ": " + (phase == Phase.LOAD ? "loading the records" : "running")
                + (endless() ? " until Ctrl-C, since neither operationcount nor maxexecutiontime is set" : "");
    }

    /** Starts the system, and loads it if this trial does that. If either fails, nothing is left running. */
    public Deployment deploy(WorkloadSource workload, RunObserver observer, Consumer<String> warnings) {
        Deployment deployment = RecordCheck.deploy(this, workload, observer, warnings);
        if (loadsFirst) {
            try {
                InitialLoad.into(deployment, this, observer);
            } catch (RuntimeException e) {
                try (deployment) {
                    throw e;
                }
            }
        }
        return deployment;
    }

    /** Whether only the user can end it. */
    public boolean endless() {
        boolean runsOut =
                TraceWorkload.isNamedIn(settings) && (phase == Phase.LOAD || !settings.get(TraceSettings.REPEAT));
        return extent.endless() && !runsOut;
    }

    /** The same trial for a fixed time, however many operations that is. */
    public Trial timed(Duration warmup, Duration time, ToIntFunction<Deployment> window) {
        Trial warmed = with(DriverSettings.WARMUP.name(), warmup.toNanos() / 1000 + "us");
        if (TraceWorkload.isNamedIn(settings)) {
            warmed = warmed.with(TraceSettings.REPEAT.name(), "true");
        }
        return new Trial(binding, warmed.settings, phase, new RunPlan.Extent(warmup, 0, time), window, loadsFirst);
    }

    public Trial with(String property, String value) {
        return new Trial(binding, settings.with(property, value), phase, extent, defaultWindow, loadsFirst);
    }

    /** Deploys, drives and closes. A failure to close is among the result's errors, so that its figures are kept. */
    public RunResult run(RunObserver observer) {
        return run(observer, new TallyCollector(), progress -> {});
    }

    /** The same, for a caller that wants the times as they come: in its own {@code ledger}, and by {@code watcher}. */
    public RunResult run(RunObserver observer, TallyCollector ledger, Consumer<Progress> watcher) {
        Set<String> warnings = new CopyOnWriteArraySet<>();
        Consumer<String> warn = sentence -> {
            warnings.add(sentence);
            observer.warn(sentence);
        };
        WorkloadSource workload = TraceWorkload.orCore(settings, warn);
        if (phase == Phase.RUN) {
            workload.warn(warn);
        }
        if (settings.get(DriverSettings.ARRIVALS) != Arrivals.EVEN && settings.get(DriverSettings.TARGET) == 0) {
            warn.accept(settings.describe(DriverSettings.ARRIVALS) + " has no effect without -target.");
        }

        Instant started = Instant.now();
        List<String> errors = new ArrayList<>();
        Trial chosen;
        RunPlan plan;
        LoadSource.Outcome outcome;
        Map<String, String> facts;
        List<String> losses;
        Duration paused;
        SeriesRecorder recorder = new SeriesRecorder(ledger);
        Deployment deployment = deploy(workload, observer, warn);
        Optional<Distributed.Running> cluster = Distributed.Running.of(deployment);
        try (Profile profile = observer.startProfile();
                PauseWatch pauses = PauseWatch.start()) {
            if (profile != null) {
                warn.accept("Profiling costs some speed. The recording of " + binding.name() + " is " + profile.file());
            }

            int window = settings.get(DriverSettings.WINDOW).orElseGet(() -> defaultWindow.applyAsInt(deployment));
            chosen = with(DriverSettings.WINDOW.name(), Integer.toString(window));
            plan = RunPlan.from(chosen.settings, extent);
            StartBarrier cue = chosen.reportingSlowClose(observer, plan, started, warnings);
            outcome = cluster.flatMap(Distributed.Running::clients)
                    .orElseGet(() -> new LocalLoadSource(deployment, workload, cue))
                    .drive(
                            chosen,
                            plan,
                            new LoadSource.Watch(
                                    observer::stopRequested,
                                    watcher.andThen(observer::progress).andThen(recorder::watch),
                                    ledger,
                                    recorder::take,
                                    warn));
            paused = pauses.within(ledger.startMillis(), outcome.measured().periodNanos());
            errors.addAll(outcome.measured().errors());
            Caveats.unexplainedMisses(chosen, outcome.measured(), workload.deletes())
                    .ifPresent(errors::add);
            losses = new ArrayList<>(outcome.losses());
            losses.addAll(cluster.map(Distributed.Running::losses).orElse(List.of()));
            if (!paused.isZero()) {
                losses.add(PauseWatch.describe(paused));
            }
            facts = new LinkedHashMap<>(deployment.facts());
            facts.putAll(outcome.facts());
            if (cluster.filter(Distributed.Running::isPartitioned).isPresent()) {
                Optional<String> others = OtherClients.find(plan, outcome.measured());
                if (others.isPresent()) {
                    facts.put(OtherClients.FACT, others.get());
                }
            }
            if (loadsFirst) {
                facts.put("loaded", "just before the run, in the same deployment");
            }
        } finally {
            try {
                deployment.close();
            } catch (RuntimeException e) {
                errors.add(binding.name() + " did not stop cleanly: " + e.getMessage());
            }
        }
        Caveats.of(chosen, plan, outcome.measured(), workload.deletes()).forEach(warn);
        return new RunResult(
                chosen,
                plan,
                started,
                outcome.measured(),
                outcome.hitCurve(),
                TransportUsed.in(facts, outcome.measured().growth()),
                List.copyOf(warnings),
                List.copyOf(errors),
                List.copyOf(losses),
                paused,
                recorder.finish());
    }

    private StartBarrier reportingSlowClose(RunObserver observer, RunPlan plan, Instant started, Set<String> warnings) {
        return new StartBarrier() {
            @Override
            public void closingIsSlow(Measurement soFar) {
                observer.closingIsSlow(new RunResult(
                        Trial.this,
                        plan,
                        started,
                        soFar,
                        List.of(),
                        Map.of(),
                        List.copyOf(warnings),
                        soFar.errors(),
                        List.of("the binding had not closed when this was saved"),
                        Duration.ZERO,
                        RunTimeline.NONE));
            }
        };
    }
}
