package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Preflight;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.TraceWarmups;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The runs of one point: one workload against several bindings, in several modes. */
final class Comparison {
    private static final Duration CAPPED_DURATION = Duration.ofSeconds(10);

    /** Of a capped run that only checks a simulated one. */
    private static final Duration CROSS_CHECK_DURATION = Duration.ofSeconds(4);

    /** The count in YCSB's workload files, which is a placeholder: it is over within milliseconds. */
    private static final long PLACEHOLDER_OPERATIONS = 1000;

    private static final Duration LENGTHENED_DURATION = Duration.ofSeconds(5);

    /** One binding in one mode, with the files that it reads. A capped trial gets its rate later, from the probes. */
    record Entry(String name, RunMode mode, Trial trial, Datasets.Key data, List<Path> files) {
        Optional<Duration> p99() {
            return trial.settings().get(ExperimentSettings.P99);
        }

        boolean searchesWindow() {
            return mode == RunMode.UNCAPPED && p99().isEmpty() && WindowSearch.appliesTo(trial);
        }
    }

    final Point point;

    private final Duration cappedDuration;
    private final boolean openEnded;

    /** In the order to run them. */
    final List<Entry> entries = new ArrayList<>();

    /** The rate of the capped runs, or 0 if it is to be chosen from the short runs that are its probes. */
    final long givenRate;

    final List<Trial> probes = new ArrayList<>();

    /**
     * Throws {@link BadInputException} if the comparison could not be made. Nothing starts yet.
     *
     * @param countGiven whether {@code operationcount} is the user's own choice, and not a file's
     */
    Comparison(
            Point point,
            TrialRuntime runtime,
            List<ComparedBinding> compared,
            Configuration configuration,
            Modes modes,
            boolean countGiven,
            Consumer<String> warnings) {
        this.point = point;
        openEnded = modes.openEnded();

        givenRate = configuration.shared().get(ServerSettings.RATE);
        boolean mayLengthen =
                !countGiven && compared.stream().noneMatch(each -> each.own().isSet(WorkloadSettings.OPERATION_COUNT));
        // If one binding leaves out a trace's warm-up, all do, so that they are measured on the same requests.
        TraceWarmups warmups = new TraceWarmups();
        compared.forEach(each -> warmups.note(each.binding(), runtime.adapt(each.settingsIn(configuration))));
        Map<String, Trial> trials = new LinkedHashMap<>();
        for (ComparedBinding each : compared) {
            trials.put(each.name(), asGiven(runtime, each.binding(), warmups.addedTo(each.settingsIn(configuration))));
        }
        if (modes.hasRealRuns()) {
            trials.values().forEach(Preflight::check);
        }
        boolean simulates = modes.chosen().contains(RunMode.SIMULATED) || modes.addsSimulated();
        Map<String, Trial> simulated =
                simulates ? simulated(trials, mayLengthen, modes.addsSimulated(), warnings) : Map.of();
        cappedDuration = modes.addsSimulated() && !simulated.isEmpty() ? CROSS_CHECK_DURATION : CAPPED_DURATION;
        for (RunMode mode : RunMode.values()) {
            if (modes.chosen().contains(mode) && mode != RunMode.SIMULATED) {
                boolean lengthen = mayLengthen && mode == RunMode.UNCAPPED;
                trials.forEach((name, trial) -> add(
                        name,
                        mode,
                        lengthen ? lengthenIfPlaceholder(warmed(trial), warnings) : warmed(trial),
                        warnings));
            }
        }
        simulated.forEach((name, trial) -> add(name, RunMode.SIMULATED, trial, warnings));
        if (!simulates) {
            SimulationSettings.ALL.stream()
                    .filter(configuration.shared()::isSet)
                    .forEach(setting -> warnings.accept(
                            "The property " + setting.name() + " has no effect without --modes simulated."));
        }
        if (entries.isEmpty()) {
            throw new BadInputException("none of these bindings can be run in the modes " + modes.chosen()
                    + ": capped needs one that has server.rate, and rotation one with partitions");
        }
        for (Trial trial : trials.values()) {
            if (RateCapRules.appliesTo(trial.binding())) {
                probes.add(probe(trial));
            }
        }
    }

    /** In the order of the bindings. */
    List<Entry> simulated() {
        return entries.stream()
                .filter(entry -> entry.mode() == RunMode.SIMULATED)
                .toList();
    }

    boolean needsRate() {
        return givenRate == 0 && entries.stream().anyMatch(entry -> entry.mode() == RunMode.CAPPED);
    }

    private static Trial lengthenIfPlaceholder(Trial trial, Consumer<String> warnings) {
        if (!hasPlaceholderCount(trial)) {
            return trial;
        }
        warnings.accept("The workload's 1,000 operations are too few to compare, so each uncapped run is measured for "
                + LENGTHENED_DURATION.toSeconds()
                + " s instead. Set operationcount with -p to choose, and raise recordcount for a realistic store.");
        return trial.timed(trial.extent().warmup(), LENGTHENED_DURATION);
    }

    private static boolean hasPlaceholderCount(Trial trial) {
        return trial.extent().operations() == PLACEHOLDER_OPERATIONS
                && trial.extent().time().isZero()
                && trial.settings().get(DriverSettings.TARGET) == 0
                && !trial.isTrace();
    }

    /** Without a warm-up, the first binding alone would pay for the JIT compiler. A warm-up would use up a trace. */
    private static Trial warmed(Trial trial) {
        if (trial.settings().isSet(DriverSettings.WARMUP) || trial.isTrace()) {
            return trial;
        }
        Duration warmup = trial.runtime().defaultWarmup();
        return trial.withWarmup(warmup).with(DriverSettings.WARMUP, warmup.toSeconds() + "s");
    }

    /** @param unasked whether the user did not choose the mode. It is then left out where it could give no gain, or a misleading one */
    private static Map<String, Trial> simulated(
            Map<String, Trial> trials, boolean mayLengthen, boolean unasked, Consumer<String> warnings) {
        Map<String, Trial> simulated = new LinkedHashMap<>();
        trials.forEach((name, real) -> {
            Trial trial =
                    mayLengthen && hasPlaceholderCount(real) ? real.counted(SimulatedTrials.DEFAULT_OPERATIONS) : real;
            try {
                simulated.put(name, unasked ? SimulatedTrials.shortened(trial) : SimulatedTrials.of(trial));
            } catch (BadInputException e) {
                if (!unasked) {
                    throw new BadInputException(name + " cannot be simulated: " + e.getMessage(), e);
                }
                // One that has no partitions is no rack, and nobody expects it to be simulated.
                if (Rotation.appliesTo(real.binding())) {
                    warnings.accept(name + " gets no simulated run: " + e.getMessage() + ".");
                }
            }
        });
        if (simulated.values().stream()
                        .map(trial -> trial.settings().text(ServerSettings.DATADIR))
                        .distinct()
                        .count()
                > 1) {
            if (!unasked) {
                throw new BadInputException(
                        "the bindings' servers are measured together, so a simulated run needs one datadir for all");
            }
            return Map.of();
        }
        boolean givesAGain = simulated.containsKey(trials.keySet().iterator().next())
                && simulated.size() >= Math.min(2, trials.size());
        return givesAGain ? simulated : Map.of();
    }

    private Trial asGiven(TrialRuntime runtime, Binding binding, Settings settings) {
        if (settings.get(ServerSettings.RATE) != givenRate) {
            throw new BadInputException("-p " + binding.name() + ":" + settings.describe(ServerSettings.RATE)
                    + ": capped runs are comparable only at one rate, so set it for all bindings");
        }

        Trial trial = Trial.of(runtime, binding, settings.with(ServerSettings.RATE.name(), "0"), Phase.RUN);
        if (InitialLoad.isNeeded(trial)) {
            var unused = InitialLoad.before(trial);
        }
        if (settings.get(ExperimentSettings.KEEP) && openEnded) {
            throw new BadInputException("data.keep=true does not go with --until, whose repeats share no data");
        }
        if (settings.get(ExperimentSettings.KEEP)) {
            Retention.requireLasting(binding, settings, "data.keep=true has nothing to keep from run to run");
        }
        return trial;
    }

    private void add(String name, RunMode mode, Trial trial, Consumer<String> warnings) {
        Settings settings = trial.settings();
        boolean searching = settings.get(ExperimentSettings.P99).isPresent();
        if (searching && (mode == RunMode.ROTATION || settings.get(DriverSettings.TARGET) > 0)) {
            throw new BadInputException(settings.describe(ExperimentSettings.P99)
                    + ": a search chooses its own targets, so it goes with neither -target nor rotation");
        }
        // A user who varies the target needs no such warning.
        if (settings.get(DriverSettings.TARGET) > 0 && !point.values().containsKey(DriverSettings.TARGET.name())) {
            warnings.accept(
                    "A run that keeps up with its target shows the target and not what the store can do, so it gives no timed gain.");
        }

        if (mode == RunMode.CAPPED && !RateCapRules.appliesTo(trial.binding())) {
            warnings.accept(name + " has no server.rate, so it gets no capped run.");
        } else if (mode == RunMode.ROTATION && !Rotation.appliesTo(trial.binding())) {
            warnings.accept(name + " has no partitions, so it gets no rotation.");
        } else {
            Trial made =
                    switch (mode) {
                        case UNCAPPED, SIMULATED -> trial;
                        case CAPPED -> capped(trial);
                        case ROTATION -> Rotation.survey(trial);
                    };
            if (searching && mode == RunMode.SIMULATED && !settings.isSet(ExperimentSettings.STEP)) {
                made = made.counted(SimulatedTrials.DEFAULT_OPERATIONS);
            } else if (searching) {
                made = made.timed(made.extent().warmup(), settings.get(ExperimentSettings.STEP));
            }
            if (made.endless()) {
                throw new BadInputException((mode == RunMode.SIMULATED ? "a simulated" : "an uncapped")
                        + " run would never end: set operationcount or maxexecutiontime");
            }
            entries.add(new Entry(name, mode, made, Datasets.keyOf(made), InputDigests.namedBy(made)));
        }
    }

    private Trial capped(Trial trial) {
        Settings settings = trial.settings();
        Duration limit = trial.extent().time();
        Duration time = settings.get(HarnessSettings.CAPPED_DURATION).orElse(limit.isZero() ? cappedDuration : limit);
        return trial.timed(settings.get(HarnessSettings.CAPPED_SETTLE), time).withCappedWindow();
    }

    /** Probes with the capped runs' small window, which batches poorly and so is far slower than an uncapped run. */
    private static Trial probe(Trial trial) {
        Duration time = trial.settings().get(HarnessSettings.CAPPED_PROBE);
        return trial.with(DriverSettings.TARGET, 0).timed(time, time).withCappedWindow();
    }
}
