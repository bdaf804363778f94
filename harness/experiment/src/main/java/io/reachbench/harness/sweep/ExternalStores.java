package io.reachbench.harness.sweep;

import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Prepares the stores whose data is not in {@code datadir}, such as a database behind a YCSB binding. They cannot be
 * emptied or copied, and may refuse a key that they have, so they are loaded as seldom as can be.
 */
final class ExternalStores {
    /** More than a run inserts. A million such ranges fit in {@code insertoffset}. */
    private static final long INSERTS_APART = 1_000_000_000;

    private static final long INSERT_RANGES = 1_000_000;

    /** A binding with the properties of its own, any of which may say where its database is. */
    private record Store(String binding, Map<String, String> properties) {}

    private record Load(String binding, Map<String, String> records) {
        /** Loads that differ only in their number of records agree on those that both have. */
        Load ofAnyCount() {
            Map<String, String> shape = new TreeMap<>(records);
            shape.remove(WorkloadSettings.RECORD_COUNT.name());
            return new Load(binding, shape);
        }
    }

    private final boolean mayLoad;
    private final RunObserver observer;
    private final Map<Store, Load> held = new HashMap<>();
    private final Set<Load> made = new HashSet<>();

    ExternalStores(boolean mayLoad, RunObserver observer) {
        this.mayLoad = mayLoad;
        this.observer = observer;
    }

    /** Loads the trial's records unless they are there, and gives its inserts keys that no other run has used. */
    Trial prepare(Trial trial) {
        if (mayLoad && InitialLoad.isNeeded(trial) && !loadOf(trial).equals(held.get(storeOf(trial)))) {
            load(trial);
        }
        noteRun(trial);
        Settings settings = trial.settings();
        if (settings.isSet(WorkloadSettings.INSERT_OFFSET)
                || trial.isTrace()
                || !new CoreWorkload(settings).inserts()) {
            return trial;
        }
        // Not from the seed, or the same command would insert the same keys when it is given again.
        long offset = INSERTS_APART * ThreadLocalRandom.current().nextLong(1, INSERT_RANGES);
        return trial.with(WorkloadSettings.INSERT_OFFSET, offset);
    }

    /** Takes it that the trial has its records, and that they are all still there after it unless it deletes. */
    void noteRun(Trial trial) {
        if (InitialLoad.isNeeded(trial)) {
            made.add(loadOf(trial).ofAnyCount());
            held.put(storeOf(trial), loadOf(trial));
        }
        if (trial.workload().deletes()) {
            held.remove(storeOf(trial));
        }
    }

    private void load(Trial trial) {
        observer.step(trial.binding().name() + ": loading the records");
        boolean again = made.contains(loadOf(trial).ofAnyCount());
        RunResult load =
                new TrialRunner(InitialLoad.before(trial), again ? observer.withoutWarnings() : observer).run();
        // It may be the same database, which refuses what it still has. If records are absent, the run will miss them.
        if (again) {
            return;
        }
        try {
            InitialLoad.requireSuccess(load, "loading");
        } catch (RunFailedException e) {
            throw new RunFailedException(e.getMessage() + "\nIf the store has the records already, add --no-load.", e);
        }
    }

    private static Load loadOf(Trial trial) {
        return new Load(trial.binding().name(), TraceWorkload.recordsOf(trial.settings()));
    }

    private static Store storeOf(Trial trial) {
        Map<String, String> own = new TreeMap<>(trial.settings().asMap());
        Catalog.general().values().stream().flatMap(List::stream).forEach(setting -> own.remove(setting.name()));
        return new Store(trial.binding().name(), own);
    }
}
