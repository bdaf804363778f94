package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.experiment.Cap;
import io.reachbench.harness.experiment.Loading;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Point;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.rotation.Rotation;
import io.reachbench.server.ServerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The runs of one point: one workload against several bindings, in several modes. */
public final class Comparison {
    private static final Duration CAPPED_DURATION = Duration.ofSeconds(10);

    /** One binding in one mode. A capped trial is still without its rate. */
    record Entry(Mode mode, Trial trial) {
        Optional<Duration> p99() {
            return trial.settings().get(ExperimentSettings.P99);
        }
    }

    private final Point point;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Trial> probes = new ArrayList<>();
    private final long givenRate;

    /** Throws {@link BadInputException} if the comparison could not be made. Nothing starts yet. */
    public Comparison(
            Point point,
            List<Binding> bindings,
            Configuration configuration,
            Set<Mode> modes,
            Consumer<String> warnings) {
        this.point = point;
        givenRate = configuration.shared().get(ServerSettings.RATE);
        List<Trial> trials = bindings.stream()
                .map(binding -> uncapped(binding, configuration))
                .toList();
        for (Mode mode : Mode.values()) {
            if (modes.contains(mode)) {
                trials.forEach(trial -> add(mode, trial, warnings));
            }
        }
        if (entries.isEmpty()) {
            throw new BadInputException("none of these bindings can be run in the modes " + modes
                    + ": capped needs one that has server.rate, and rotation one with partitions");
        }
        for (Trial trial : trials) {
            if (Cap.appliesTo(trial.binding())) {
                probes.add(probe(trial));
            }
        }
    }

    Point point() {
        return point;
    }

    /** In the order to run them. */
    List<Entry> entries() {
        return entries;
    }

    /** The rate of the capped runs, or 0 if it is to be chosen. */
    long givenRate() {
        return givenRate;
    }

    boolean needsRate() {
        return givenRate == 0 && entries.stream().anyMatch(entry -> entry.mode() == Mode.CAPPED);
    }

    /** The short runs from which that rate is chosen. */
    List<Trial> probes() {
        return probes;
    }

    /** A load phase warms the code as well as a probe would, and a user who turns the warm-up off wants neither. */
    boolean needsWarming() {
        return entries.stream()
                .filter(entry -> entry.mode() != Mode.CAPPED)
                .map(Entry::trial)
                .anyMatch(trial -> trial.settings().isSet(DriverSettings.WARMUP)
                        ? !trial.extent().warmup().isZero() && !Loading.isNeeded(trial)
                        : TraceWorkload.isNamedIn(trial.settings()));
    }

    private Trial uncapped(Binding binding, Configuration configuration) {
        Settings settings = configuration.settingsFor(binding);
        if (settings.get(ServerSettings.RATE) != givenRate) {
            throw new BadInputException("-p " + binding.name() + ":" + settings.describe(ServerSettings.RATE)
                    + ": capped runs are comparable only at one rate, so set it for all bindings");
        }
        // The warm-up is there so that the first binding does not pay for the JIT compiler alone. It would use up a
        // trace.
        if (!settings.isSet(DriverSettings.WARMUP) && !TraceWorkload.isNamedIn(settings)) {
            settings = settings.with(DriverSettings.WARMUP.name(), "2s");
        }
        Trial trial = Trial.of(binding, settings.with(ServerSettings.RATE.name(), "0"), Phase.RUN);
        binding.check(trial.settings(), TraceWorkload.orCore(settings, warning -> {}));
        if (Loading.isNeeded(trial)) {
            var unused = Loading.before(trial);
        }
        if (settings.get(ExperimentSettings.KEEP)) {
            Retention.requireLasting(binding, settings, "data.keep=true has nothing to keep from run to run");
        }
        return trial;
    }

    private void add(Mode mode, Trial trial, Consumer<String> warnings) {
        Settings settings = trial.settings();
        boolean searching = settings.get(ExperimentSettings.P99).isPresent();
        if (searching && (mode == Mode.ROTATION || settings.get(DriverSettings.TARGET) > 0)) {
            throw new BadInputException(settings.describe(ExperimentSettings.P99)
                    + ": a search chooses its own targets, so it goes with neither -target nor rotation");
        }
        // Whoever varies the target knows that.
        if (settings.get(DriverSettings.TARGET) > 0 && !point.values().containsKey(DriverSettings.TARGET.name())) {
            warnings.accept("With a target, throughput and its gains show the target and not what the store can do.");
        }
        String name = trial.binding().name();
        if (mode == Mode.CAPPED && !Cap.appliesTo(trial.binding())) {
            warnings.accept(name + " has no server.rate, so it gets no capped run.");
        } else if (mode == Mode.ROTATION && !Rotation.appliesTo(trial.binding())) {
            warnings.accept(name + " has no partitions, so it gets no rotation.");
        } else {
            Trial made =
                    switch (mode) {
                        case UNCAPPED -> trial;
                        case CAPPED -> capped(trial);
                        case ROTATION -> Rotation.survey(trial);
                    };
            if (searching) {
                made = made.timed(made.extent().warmup(), settings.get(ExperimentSettings.STEP), made.defaultWindow());
            }
            if (made.endless()) {
                throw new BadInputException("an uncapped run would never end: set operationcount or maxexecutiontime");
            }
            entries.add(new Entry(mode, made));
        }
    }

    private static Trial capped(Trial trial) {
        Duration limit = trial.extent().time();
        return trial.timed(
                trial.settings().get(HarnessSettings.CAPPED_SETTLE),
                trial.settings().get(HarnessSettings.CAPPED_DURATION).orElse(limit.isZero() ? CAPPED_DURATION : limit),
                trial.defaultWindow());
    }

    /** Probes with the capped runs' small window, which batches poorly and so is far slower than an uncapped run. */
    private static Trial probe(Trial trial) {
        Duration time = trial.settings().get(HarnessSettings.CAPPED_PROBE);
        return trial.with(DriverSettings.TARGET.name(), "0")
                .timed(time, time, deployment -> Cap.window(trial, deployment));
    }
}
