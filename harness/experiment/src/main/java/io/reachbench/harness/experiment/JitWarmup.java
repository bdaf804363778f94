package io.reachbench.harness.experiment;

import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.measure.CounterReader;
import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.report.diagnosis.Diagnosis;
import io.reachbench.harness.results.RunMode;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the JIT compiler out of comparisons. No fixed warm-up can: the compiler takes many times as long on a busy
 * machine, and starts again whenever a point or a binding takes new paths. So a run that it was still at work in counts
 * as a warm-up, and is made again. The run's throughput and latency play no part in that choice.
 */
public final class JitWarmup {
    private static final int MAX_RUNS = 8;

    /** The part of the process's work, or of one core if that is less, from which compiling shows in the figures. */
    private static final double NOTABLE_SHARE = 0.05;

    /** Of one core. A process that mostly waits compiles this little for a long time, and loses nothing by it. */
    private static final double LEAST_SHARE = 0.02;

    private JitWarmup() {}

    /** @param run makes the run from its start, or nothing if the user has interrupted */
    public static Optional<RunResult> untilWarm(RunObserver observer, Supplier<Optional<RunResult>> run) {
        return untilWarm(observer, MAX_RUNS, run);
    }

    /** The same, with at most so many runs in all. */
    public static Optional<RunResult> untilWarm(RunObserver observer, int maxRuns, Supplier<Optional<RunResult>> run) {
        Optional<RunResult> result = run.get();
        for (int made = 1;
                made < maxRuns && result.filter(JitWarmup::isWorthRepeating).isPresent();
                made++) {
            observer.detail("the JIT compiler was still at work, so that run counts as a warm-up");
            result = run.get();
        }
        return result;
    }

    /** Whether the compiler took a notable part of a run that was meant to be warm, in this process. */
    static boolean wasCold(RunResult run) {
        Trial trial = run.trial();
        boolean meantToBeWarm = trial.phase() == Phase.RUN
                && run.simulation() == null
                && !(trial.settings().isSet(DriverSettings.WARMUP)
                        && trial.extent().warmup().isZero());
        Measurement measured = run.measured();
        if (!meantToBeWarm || measured.seconds() < Diagnosis.SHORTEST_SECONDS) {
            return false;
        }
        double period = (double) measured.periodNanos();
        boolean flatOut = !measured.paced() && run.mode() == RunMode.UNCAPPED;
        double work = flatOut ? Math.min(period, ofThisProcess(measured, Metrics.PROCESS_CPU_NANOS)) : period;
        return ofThisProcess(measured, Metrics.JIT_NANOS) > Math.max(NOTABLE_SHARE * work, LEAST_SHARE * period);
    }

    /** Roles that are new processes in each run gain nothing, and kept data would not be as the last run left it. */
    private static boolean isWorthRepeating(RunResult run) {
        return wasCold(run)
                && !run.measured().interrupted()
                && run.failures().isEmpty()
                && run.trial().runtime().hasLocalRoles()
                && !run.trial().settings().get(ExperimentSettings.KEEP);
    }

    private static double ofThisProcess(Measurement measured, Metric metric) {
        return (double) measured.growth().roles().stream()
                .filter(role -> role.kind().equals(CounterReader.HARNESS))
                .mapToLong(role -> metric.in(role.counters()))
                .sum();
    }
}
