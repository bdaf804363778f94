package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.workload.ChangeSettings;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Preflight;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.runtime.TopologyBinding;
import java.util.Optional;

/** Turns a binding's trial into one for virtual time. */
final class SimulatedTrials {
    /** Of a run that the user has not sized for a simulation. It takes a few seconds. */
    static final long DEFAULT_OPERATIONS = 1_000_000;

    private SimulatedTrials() {}

    /** Throws {@link BadInputException} if it cannot be simulated. */
    static Trial of(Trial real) {
        Settings given = real.settings();
        if (TopologyBinding.of(real.binding()).isEmpty()) {
            throw new BadInputException("it declares no topology that could run in virtual time");
        }
        if (given.get(ExperimentSettings.KEEP)) {
            throw new BadInputException(given.describe(ExperimentSettings.KEEP) + ": a simulation has no data to keep");
        }
        // A simulated client takes no time, so one does the work of all.
        int threads = given.get(DriverSettings.THREADS);
        Trial trial = real.with(DriverSettings.THREADS, 1);
        Optional<Long> window = given.get(DriverSettings.WINDOW).map(each -> (long) each * threads);
        if (window.isPresent()) {
            if (window.get() > DriverSettings.MAX_WINDOW) {
                throw new BadInputException("the windows of all threads add up to " + window.get()
                        + ", and a simulation takes at most " + DriverSettings.MAX_WINDOW);
            }
            trial = trial.with(DriverSettings.WINDOW, window.get());
        }
        model(trial).check(trial.extent().time());
        Preflight.checkSimulated(trial);
        return trial;
    }

    /**
     * The same, at most {@link #DEFAULT_OPERATIONS} long. A length and a warm-up that were meant for real runs could take
     * hours, since a simulated rack does millions of operations in each of its seconds.
     */
    static Trial shortened(Trial real) {
        if (ChangeSettings.followsTheClock(real.settings())
                || (real.isTrace() && real.settings().get(TraceSettings.SPEED) > 0)) {
            throw new BadInputException(
                    "its workload follows the clock, which needs --modes simulated and a run of the full length");
        }
        long given = real.isTrace()
                ? real.settings().get(WorkloadSettings.OPERATION_COUNT)
                : real.extent().operations();
        long operations = given == 0 ? DEFAULT_OPERATIONS : Math.min(given, DEFAULT_OPERATIONS);
        Trial unwarmed =
                Trial.of(real.runtime(), real.binding(), real.settings().without(DriverSettings.WARMUP), Phase.RUN);
        long warmup = real.settings().get(TraceSettings.WARMUP).orElse(0L);
        // A trace's count also bounds its load. The core workload's would move its hot keys.
        return of((real.isTrace()
                        ? unwarmed.with(
                                WorkloadSettings.OPERATION_COUNT,
                                given == 0 ? warmup + operations : Math.min(given, warmup + operations))
                        : unwarmed)
                .counted(operations));
    }

    /** Without the title, so that two sweeps of one rack can share its measurement. */
    static RackModel model(Trial trial) {
        return new RackModel(
                TopologyBinding.of(trial.binding()).orElseThrow(),
                trial.settings().without(ExperimentSettings.TITLE),
                InitialLoad.isNeeded(trial));
    }
}
