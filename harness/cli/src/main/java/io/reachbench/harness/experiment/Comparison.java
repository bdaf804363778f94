package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs one workload against several bindings, each time on fresh data. Within a mode the bindings take turns, so that
 * a machine that drifts favours none of them.
 */
public final class Comparison {
    private static final String RATE = ServerSettings.RATE.name();
    private static final Duration CAPPED_DURATION = Duration.ofSeconds(10);

    private final List<Trial> uncapped = new ArrayList<>();
    private final Set<Mode> modes;
    private final int repeats;
    private final long givenRate;
    private final Observer observer;

    /** Throws {@link BadInputException} if the comparison could not be made. Nothing starts yet. */
    public Comparison(
            List<Binding> bindings, Configuration configuration, Set<Mode> modes, int repeats, Observer observer) {
        this.modes = modes;
        this.repeats = repeats;
        this.observer = observer;
        givenRate = configuration.shared().get(ServerSettings.RATE);
        // The warm-up is there so that the first binding does not pay for the JIT compiler alone.
        Configuration warmed = configuration.over(Settings.empty().with(DriverSettings.WARMUP.name(), "2s"));
        for (Binding binding : bindings) {
            // A warm-up would leave each binding a different part of a trace to be measured on.
            Settings given = configuration.settingsFor(binding);
            Settings settings = TraceWorkload.isNamedIn(given) ? given : warmed.settingsFor(binding);
            if (settings.get(ServerSettings.RATE) != givenRate) {
                throw new BadInputException("-p " + binding.name() + ":" + settings.describe(ServerSettings.RATE)
                        + ": capped runs are comparable only at one rate, so set it for all bindings");
            }
            uncapped.add(Trial.of(binding, settings.with(RATE, "0"), Phase.RUN));
        }
        uncapped.forEach(this::check);
        if (!modes.contains(Mode.UNCAPPED) && cappable().isEmpty()) {
            throw new BadInputException("--modes capped needs a binding that has " + RATE);
        }
    }

    /**
     * Makes the runs until they are done or the user stops them.
     *
     * @param place where to keep each run's data, unless {@code datadir} is set
     * @param results takes each run as it ends, so that a later failure loses none
     */
    public void run(Path place, Consumer<RunResult> results) {
        boolean capped = modes.contains(Mode.CAPPED) && !cappable().isEmpty();
        // Probing comes first because it also gives the JIT compiler its several seconds, on every binding's code.
        long probed = (capped && givenRate == 0) || needsWarming() ? probeRate(place) : 0;
        long rate = givenRate > 0 ? givenRate : probed;
        if (modes.contains(Mode.UNCAPPED)) {
            repeat(uncapped, Mode.UNCAPPED.toString(), place, results);
        }
        if (capped) {
            List<Trial> trials =
                    cappable().stream().map(trial -> capped(trial, rate)).toList();
            repeat(trials, String.format(Locale.ROOT, "capped at %,d op/s a server", rate), place, results);
        }
    }

    private void check(Trial trial) {
        if (modes.contains(Mode.UNCAPPED) && trial.endless()) {
            throw new BadInputException("an uncapped run would never end: set operationcount or maxexecutiontime");
        }
        if (needsLoad(trial)) {
            var unused = loadFor(trial);
        }
        if (modes.contains(Mode.CAPPED) && !Cap.appliesTo(trial.binding())) {
            observer.warn(trial.binding().name() + " has no " + RATE + ", so it gets no capped run.");
        }
        if (trial.settings().get(DriverSettings.TARGET) > 0) {
            observer.warn("With a target, throughput and its gains show the target and not what the store can do.");
        }
    }

    /** A load phase warms the code as well as a probe would, and a user who turns the warm-up off wants neither. */
    private boolean needsWarming() {
        return modes.contains(Mode.UNCAPPED)
                && cappable().stream()
                        .anyMatch(trial -> (!trial.extent().warmup().isZero() && !needsLoad(trial))
                                || (TraceWorkload.isNamedIn(trial.settings())
                                        && !trial.settings().isSet(DriverSettings.WARMUP)));
    }

    private List<Trial> cappable() {
        return uncapped.stream().filter(trial -> Cap.appliesTo(trial.binding())).toList();
    }

    private void repeat(List<Trial> trials, String label, Path place, Consumer<RunResult> results) {
        for (int round = 1; round <= repeats; round++) {
            String numbered = repeats == 1 ? label : label + ", " + round + " of " + repeats;
            for (Trial trial : trials) {
                onFreshData(trial, numbered, place).ifPresent(results);
            }
        }
    }

    /** Probes with the capped runs' small window, which batches poorly and so is far slower than an uncapped run. */
    private long probeRate(Path place) {
        List<RunResult> probes = new ArrayList<>();
        for (Trial trial : cappable()) {
            Duration time = trial.settings().get(HarnessSettings.CAPPED_PROBE);
            Trial probe = trial.timed(time, time, deployment -> Cap.window(trial, deployment));
            onFreshData(probe, "a short trial run", place)
                    .filter(result -> succeeded(result, "probing"))
                    .ifPresent(probes::add);
        }
        return Cap.chooseRate(probes);
    }

    private static Trial capped(Trial uncapped, long rate) {
        Trial trial = uncapped.with(RATE, Long.toString(rate));
        Duration limit = trial.extent().time();
        return trial.timed(
                trial.settings().get(HarnessSettings.CAPPED_SETTLE),
                trial.settings().get(HarnessSettings.CAPPED_DURATION).orElse(limit.isZero() ? CAPPED_DURATION : limit),
                deployment -> Cap.window(trial, deployment));
    }

    /** Returns nothing if the user stopped the comparison before the run began. */
    private Optional<RunResult> onFreshData(Trial trial, String label, Path place) {
        if (observer.stopRequested()) {
            return Optional.empty();
        }
        Settings settings = trial.settings();
        Path parent = settings.isSet(ServerSettings.DATADIR) ? settings.get(ServerSettings.DATADIR) : place;
        try (ScratchDirectory data = new ScratchDirectory(parent, observer::warn)) {
            Trial placed = trial.with(ServerSettings.DATADIR.name(), data.path().toString());
            if (needsLoad(placed)) {
                observer.step(trial.binding().name() + ": loading the records");
                if (!succeeded(loadFor(placed).run(observer), "loading")) {
                    return Optional.empty();
                }
            }
            observer.step(trial.binding().name() + ": " + label);
            return Optional.of(placed.run(observer));
        }
    }

    /** Returns false if the user stopped it. Nothing can rest on a preparation that failed, so that throws. */
    private boolean succeeded(RunResult preparation, String what) {
        if (observer.stopRequested()) {
            return false;
        }
        if (!preparation.failures().isEmpty()) {
            throw new RunFailedException(
                    what + " " + preparation.binding() + ": " + String.join("\n", preparation.failures()));
        }
        return true;
    }

    private static boolean needsLoad(Trial trial) {
        return TraceWorkload.orCore(trial.settings(), warning -> {}).reads();
    }

    /** Loads all the records at full speed, whatever limits the run itself has. */
    private static Trial loadFor(Trial trial) {
        Settings unlimited = trial.settings()
                .with(RATE, "0")
                .with(DriverSettings.TARGET.name(), "0")
                .with(DriverSettings.MAX_SECONDS.name(), "0")
                .with(DriverSettings.WINDOW.name(), "");
        return Trial.of(trial.binding(), unlimited, Phase.LOAD);
    }
}
