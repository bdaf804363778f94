package io.reachbench.harness.sweep;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.server.ServerSettings;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Estimates the time that is left: a guess for each run, corrected by how the guesses for its mode have turned out. */
final class TimeEstimate {
    /** For the first estimate, before anything has been measured. */
    private static final double GUESSED_OPERATIONS_PER_SECOND = 150_000;

    private static final double SIMULATED_PER_SECOND = 500_000;
    private static final int GUESSED_REPLAY = 500_000;

    private final Map<RunMode, Double> guessed = new EnumMap<>(RunMode.class);
    private final Map<RunMode, Double> taken = new EnumMap<>(RunMode.class);
    private final Map<Job, Double> guesses = new HashMap<>();

    /** A point's probes and a data set's load count towards the first job that needs them. */
    TimeEstimate(Collection<Job> jobs) {
        Set<Comparison> probed = new HashSet<>();
        Set<Datasets.Key> loaded = new HashSet<>();
        for (Job job : jobs) {
            Trial trial = job.entry().trial();
            if (job.mode() == RunMode.SIMULATED) {
                guesses.put(job, guessSimulated(trial));
                continue;
            }
            int runs = job.entry().p99().isPresent() ? 1 + trial.settings().get(ExperimentSettings.STEPS) : 1;
            double seconds = runs * guess(trial);
            if (job.repeat() == 1 && job.entry().searchesWindow()) {
                seconds += (double) WindowSearch.USUAL_LENGTH.toSeconds();
            }
            if (job.mode() == RunMode.ROTATION) {
                seconds += (double) Rotation.lengthOfRounds(trial.settings()).toMillis() / 1e3;
            }
            if (job.comparison().needsRate() && probed.add(job.comparison())) {
                seconds += job.comparison().probes.stream()
                        .mapToDouble(TimeEstimate::guess)
                        .sum();
            }
            if (InitialLoad.isNeeded(trial)
                    && (trial.retention() == Retention.WHILE_RUNNING
                            || loaded.add(job.entry().data()))) {
                seconds += guess(InitialLoad.before(trial));
            }
            guesses.put(job, seconds);
        }
    }

    void took(Job job, long nanos) {
        guessed.merge(job.mode(), guess(job), Double::sum);
        taken.merge(job.mode(), (double) nanos / 1e9, Double::sum);
    }

    String timeFor(Collection<Job> jobs) {
        double seconds = jobs.stream()
                .mapToDouble(
                        job -> guess(job) * taken.getOrDefault(job.mode(), 1.0) / guessed.getOrDefault(job.mode(), 1.0))
                .sum();
        if (seconds < 100) {
            return String.format(Locale.ROOT, "about %.0f s", Math.ceil(seconds / 5) * 5);
        }
        return seconds < 6000
                ? String.format(Locale.ROOT, "about %.0f min", seconds / 60)
                : String.format(Locale.ROOT, "about %,.1f h", seconds / 3600);
    }

    private double guess(Job job) {
        return guesses.getOrDefault(job, 0.0);
    }

    /** A virtual second is as many operations as the servers do in it. */
    private static double guessSimulated(Trial trial) {
        Settings settings = trial.settings();
        RunPlan.Extent extent = trial.extent();
        double target = settings.get(DriverSettings.TARGET);
        double perSecond = target > 0 ? target : GUESSED_OPERATIONS_PER_SECOND * settings.get(ServerSettings.SERVERS);
        double byTime = extent.time().isZero()
                ? Double.MAX_VALUE
                : perSecond * (double) extent.time().toMillis() / 1e3;
        double operations = Math.min(
                byTime,
                extent.operations() > 0 || extent.time().isZero() ? (double) extent.operations() : Double.MAX_VALUE);
        double replayed = settings.get(SimulationSettings.COST).isPresent()
                ? 0
                : Math.min(operations, settings.get(SimulationSettings.REPLAY).orElse(GUESSED_REPLAY));
        return 1
                + (operations + perSecond * (double) extent.warmup().toMillis() / 1e3) / SIMULATED_PER_SECOND
                + replayed / GUESSED_OPERATIONS_PER_SECOND;
    }

    private static double guess(Trial trial) {
        RunPlan.Extent extent = trial.extent();
        double target = trial.settings().get(DriverSettings.TARGET);
        double byCount = (double) extent.operations() / (target > 0 ? target : GUESSED_OPERATIONS_PER_SECOND);
        double byTime = (double) extent.time().toMillis() / 1e3;
        double measured = byCount == 0 || byTime == 0 ? Math.max(byCount, byTime) : Math.min(byCount, byTime);
        return (double) trial.runtime()
                                .timeToStartAndStop()
                                .plus(extent.warmup())
                                .toMillis()
                        / 1e3
                + measured;
    }
}
