package io.reachbench.harness.experiment;

import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.server.ServerSettings;

/** The load that goes before a run. It is not measured. */
public final class InitialLoad {
    private InitialLoad() {}

    /** Whether the run needs the records, or the user wants them there anyway. */
    public static boolean isNeeded(Trial run) {
        return run.retention() != Retention.NONE
                && (run.settings().get(ExperimentSettings.LOAD) == ExperimentSettings.Load.ALWAYS
                        || run.workload().reads()
                        // Our own stores create a record that an update misses. A database need not.
                        || (keepsOwnData(run.binding()) && run.settings().get(WorkloadSettings.RECORD_COUNT) > 0));
    }

    /** Whether a single run must load its records itself, since its system starts empty. */
    public static boolean isNeededAtEachStart(Trial run) {
        return run.runtime().hasLocalRoles() && run.retention() == Retention.WHILE_RUNNING && isNeeded(run);
    }

    /** Whether its data is not in {@code datadir}, as with a database behind a YCSB binding. */
    public static boolean keepsOwnData(Binding binding) {
        return binding.settings().stream().noneMatch(setting -> setting.name().equals(ServerSettings.DATADIR.name()));
    }

    /** Loads all the records at full speed, whatever limits the run itself has. */
    public static Trial before(Trial run) {
        return loadOf(run.with(ServerSettings.RATE, 0));
    }

    /** Throws if a load or a probe failed, since the runs that depend on it would be wrong. */
    public static void requireSuccess(RunResult preparation, String what) {
        // A pause spoils a measurement, but not the records of a load.
        boolean served = preparation.trial().phase() == Phase.LOAD
                ? preparation.measured().failed() == 0 && preparation.errors().isEmpty()
                : preparation.failures().isEmpty();
        if (!served && !preparation.measured().interrupted()) {
            throw new RunFailedException(
                    what + " " + preparation.binding() + ": " + String.join("\n", preparation.failures()));
        }
    }

    /** Loads the system in which the run will be made. Its servers' cap, if any, holds for the load too. */
    static void into(RunningSystem system, Trial run, RunObserver observer) {
        Retention retention = run.retention();
        observer.step(run.binding().name() + ": loading the records first"
                + (retention == Retention.WHILE_RUNNING ? ", since " + retention.describe(run.settings()) : "")
                + (RateCapRules.rateOf(run) > 0 ? ". server.rate slows the load too" : "")
                + ". The load is not measured");
        requireSuccess(new TrialRunner(loadOf(run), observer.withoutWarnings()).runIn(system), "loading");
        observer.step(run.announcement());
    }

    private static Trial loadOf(Trial run) {
        Settings unlimited = run.settings()
                .with(DriverSettings.TARGET.name(), "0")
                .with(DriverSettings.ARRIVALS.name(), DriverSettings.ARRIVALS.defaultText())
                .with(DriverSettings.MAX_SECONDS.name(), "0")
                .with(DriverSettings.WINDOW.name(), "");
        return run.onSameData(unlimited, Phase.LOAD);
    }
}
