package io.reachbench.harness.sweep;

import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.files.Directories;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Gives each run its data. Records are loaded once, and every run that needs them gets a copy. An engine that keeps
 * nothing on disk is loaded for each run instead.
 */
final class Datasets implements AutoCloseable {
    /** Trials with equal keys can start from the same files. */
    record Key(Map<String, String> settings, boolean loaded, boolean kept) {}

    private final Path place;
    private final RunObserver observer;
    private final ExternalStores external;
    private final Map<Key, ScratchDirectory> stored = new HashMap<>();

    /**
     * @param place where the data goes, unless {@code datadir} is set
     * @param loadsExternal whether stores that keep their own data are loaded
     */
    Datasets(Path place, boolean loadsExternal, RunObserver observer) {
        external = new ExternalStores(loadsExternal, observer);
        this.place = place;
        this.observer = observer;
    }

    static Key keyOf(Trial trial) {
        Settings settings = trial.settings();
        Map<String, String> shape = new TreeMap<>();
        Optional<StoringBinding> files = trial.dataFiles();
        if (files.isPresent()) {
            shape.putAll(files.get().storedForm(settings));
        } else {
            List<Setting<?>> read = new ArrayList<>(trial.binding().settings());
            read.addAll(trial.runtime().settings());
            read.remove(ServerSettings.RATE);
            shape.putAll(Catalog.valuesOf(read, settings));
            shape.put("", trial.binding().name());
        }
        shape.putAll(TraceWorkload.recordsOf(settings));
        String datadir = ServerSettings.DATADIR.name();
        shape.put(datadir, settings.asMap().getOrDefault(datadir, ""));
        return new Key(shape, InitialLoad.isNeeded(trial), settings.get(ExperimentSettings.KEEP));
    }

    /** Removes the data that commands which were killed left where these trials keep theirs. */
    void removeAbandoned(List<Trial> trials) {
        Map<Path, List<Trial>> byPlace = trials.stream().collect(Collectors.groupingBy(this::placeOf));
        byPlace.forEach((parent, there) -> ScratchDirectory.removeAbandoned(parent, observer::warn, abandoned -> {
            observer.step("Removing " + abandoned + ", which a command that was killed left behind.");
            Set<Binding> asked = new HashSet<>();
            for (Trial trial : there) {
                if (asked.add(trial.binding())) {
                    trial.runtime().discard(trial.binding(), trial.settings(), abandoned);
                }
            }
        }));
    }

    /** Takes note of a run that an earlier start of the sweep made. */
    void noteEarlierRun(Trial trial) {
        if (InitialLoad.keepsOwnData(trial.binding())) {
            external.noteRun(trial);
        }
    }

    /** Calls {@code run} with the trial placed on its data, unless the user interrupts first. */
    <T> Optional<T> use(Trial trial, Function<Trial, T> run) {
        Key key = keyOf(trial);
        if (observer.stopRequested()) {
            return Optional.empty();
        }
        if (InitialLoad.keepsOwnData(trial.binding())) {
            return unlessStopped(external.prepare(trial), run);
        }
        if (key.kept()) {
            return unlessStopped(inDirectory(trial, sharedData(key, trial)), run);
        }
        try (ScratchDirectory data = scratch(trial)) {
            Trial placed = inDirectory(trial, data.path());
            Optional<StoringBinding> files = trial.dataFiles();
            if (key.loaded() && trial.retention() == Retention.WHILE_RUNNING) {
                placed = placed.loadingFirst();
            } else if (key.loaded() && files.isPresent()) {
                copy(sharedData(key, trial), data.path(), files.get());
            } else if (key.loaded()) {
                load(placed);
            }
            return unlessStopped(placed, run);
        }
    }

    /** Removes all other data. */
    void retain(Set<Key> needed) {
        for (Key key : Set.copyOf(stored.keySet())) {
            if (!needed.contains(key)) {
                Optional.ofNullable(stored.remove(key)).ifPresent(ScratchDirectory::close);
            }
        }
    }

    @Override
    public void close() {
        retain(Set.of());
    }

    private <T> Optional<T> unlessStopped(Trial trial, Function<Trial, T> run) {
        return observer.stopRequested() ? Optional.empty() : Optional.of(run.apply(trial));
    }

    private Path placeOf(Trial trial) {
        return trial.settings().isSet(ServerSettings.DATADIR) ? trial.settings().get(ServerSettings.DATADIR) : place;
    }

    private ScratchDirectory scratch(Trial trial) {
        return new ScratchDirectory(
                placeOf(trial),
                observer::warn,
                path -> trial.runtime().discard(trial.binding(), trial.settings(), path));
    }

    private Path sharedData(Key key, Trial trial) {
        return stored.computeIfAbsent(key, unused -> {
                    ScratchDirectory data = scratch(trial);
                    try {
                        if (key.loaded()) {
                            load(inDirectory(trial, data.path()));
                        }
                        return data;
                    } catch (RuntimeException e) {
                        data.close();
                        throw e;
                    }
                })
                .path();
    }

    private void load(Trial trial) {
        observer.step(trial.binding().name() + ": loading the records");
        Trial load = InitialLoad.before(trial);
        InitialLoad.requireSuccess(new TrialRunner(load, observer).run(), "loading");
        if (trial.dataFiles().isPresent() && !observer.stopRequested()) {
            // An engine replays its log at the next start. Doing that once now saves doing it for every copy.
            trial.runtime()
                    .start(trial.binding(), load.settings(), load.workload(), observer::warn)
                    .close();
        }
    }

    private static Trial inDirectory(Trial trial, Path data) {
        return trial.with(ServerSettings.DATADIR, data);
    }

    private static void copy(Path from, Path to, StoringBinding files) {
        try {
            Directories.copyTree(from, to, files::neverChanges);
        } catch (IOException e) {
            throw new RunFailedException("cannot copy the loaded data to " + to + ": " + e, e);
        }
    }
}
