package io.reachbench.harness.sweep;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.VirtualDriver;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.workload.ChangeSettings;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.harness.simulation.VirtualRack;
import io.reachbench.metrics.Metrics;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * Adds load to a simulated run until a server is saturated. The survey's window supposes that each server's load is
 * steady, and is too small where bursts move between servers, as under Pegasus. And one client's buffer holds too few
 * large values to keep a rack at work. Either would make a throughput, and so a gain, that of the client.
 */
final class SaturationSearch {
    private static final int FACTOR = 4;
    private static final int MAX_STEPS = 3;

    /** A server that works this part of the time leaves too little to be worth another run, and so does a step that gains less than the rest. */
    private static final double FULL = 0.97;

    /** In a run of fewer, the queues would not settle. */
    private static final int WINDOWS_IN_RUN = 2 * VirtualDriver.STEADY_WINDOWS;

    /** @param clients how many clients' socket buffers the window is spread over */
    record Load(int window, int clients) {}

    private SaturationSearch() {}

    /** Returns the run at the least load that saturates a server, or else at the highest that was of use. */
    static RunResult run(
            Trial trial, int window, BiFunction<Load, RunObserver, RunResult> simulate, RunObserver observer) {
        RackModel model = SimulatedTrials.model(trial);
        boolean choosesWindow = trial.settings().get(DriverSettings.WINDOW).isEmpty();
        Load load = new Load(window, 1);
        RunResult best = simulate.apply(load, observer);
        long buffered = VirtualRack.bufferedRequests(model.topology());
        if (overflowed(best)
                && window > buffered
                && choosesWindow
                && !best.measured().interrupted()) {
            observer.detail(
                    "a server's socket buffer overflowed, so the run is made again with a window that it holds");
            return simulate.apply(new Load((int) buffered, 1), observer);
        }
        for (int step = 0; isSteadyAndFlatOut(trial.settings()) && hadRoom(best); step++) {
            Load more = next(load, model, choosesWindow, best.measured());
            if (more.equals(load) || step == MAX_STEPS) {
                return choosesWindow
                        ? best.withFact(RunRecord.WINDOW_LIMITED, "no window above " + load.window + " was tried")
                        : best;
            }
            observer.detail("no server was saturated, so the run is made again with more load");
            RunResult loaded = simulate.apply(more, observer.withoutWarnings());
            if (loaded.measured().interrupted()) {
                return loaded;
            } else if (overflowed(loaded)) {
                return best;
            } else if (loaded.measured().throughput() * FULL >= best.measured().throughput()) {
                best = loaded;
            } else if (more.window > load.window) {
                // The rack has another limit, such as its recirculation port.
                return best;
            }
            load = more;
        }
        return best;
    }

    private static Load next(Load load, RackModel model, boolean choosesWindow, Measurement run) {
        long largestWindow = choosesWindow ? run.operations() / WINDOWS_IN_RUN : 0;
        int window = Math.max(load.window, model.largestWindow(Math.min((long) FACTOR * load.window, largestWindow)));
        long needed = VirtualRack.clientsFor(model.topology(), window, run);
        return new Load(window, (int) Math.min((long) FACTOR * load.clients, needed));
    }

    /** Otherwise the servers have idle times that more load is not meant to fill. */
    private static boolean isSteadyAndFlatOut(Settings settings) {
        return settings.get(DriverSettings.TARGET) == 0
                && settings.get(TraceSettings.SPEED) == 0
                && settings.get(SimulationSettings.FAULTS).isEmpty()
                && !ChangeSettings.changes(settings);
    }

    private static boolean hadRoom(RunResult run) {
        return run.serverBound()
                && !run.measured().interrupted()
                && !overflowed(run)
                && Objects.requireNonNull(run.simulation())
                                .highestUtilization(
                                        run.measured().growth().servers(),
                                        run.measured().seconds())
                        < FULL;
    }

    private static boolean overflowed(RunResult run) {
        return run.measured().growth().servers().stream().anyMatch(server -> server.get(Metrics.SOCKET_DROPS) > 0);
    }
}
