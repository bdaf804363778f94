package io.reachbench.harness.sweep;

import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.experiment.LocalLoadSource;
import io.reachbench.harness.experiment.PauseWatch;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.RunningSystem;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.harness.simulation.ServerTap;
import io.reachbench.harness.simulation.Simultaneously;
import io.reachbench.harness.simulation.VirtualRack;
import io.reachbench.harness.simulation.replay.ServerProfile;
import io.reachbench.harness.simulation.replay.ServerProfiler;
import io.reachbench.net.Clock;
import io.reachbench.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes simulated runs. The servers of a comparison's bindings are measured together, and later runs that need the same times use them again. */
public final class SimulatedRuns implements AutoCloseable {
    /** Enough for the traffic to fill nearly every slot, and for the queues to settle. */
    private static final long WARMUP_OPERATIONS = 300_000;

    private static final long WARMUP_WINDOWS = 20;
    private static final int WARMUP_REQUESTS_AT_BUSIEST = 5000;
    private static final int SERIES_POINTS = 40;
    private static final int MAX_MEASUREMENTS = 3;

    private final Path place;
    private final RunObserver observer;
    private @Nullable ScratchDirectory scratch;
    private @Nullable Path scratchPlace;
    private @Nullable ServerProfiler profiler;
    private List<Object> measured = List.of();
    private List<ServerProfile> profiles = List.of();
    private List<RunResult> results = List.of();

    /** @param place where the replayed servers keep their data, unless {@code datadir} is set */
    public SimulatedRuns(Path place, RunObserver observer) {
        this.place = place;
        this.observer = observer;
    }

    /**
     * Gives the run of one trial, or nothing if the user interrupts first. Ask for each in order: all are made with the first.
     *
     * @param compared all the simulated trials of one point and repeat
     */
    Optional<RunResult> run(List<Trial> compared, int own) {
        return unlessInterrupted(() -> {
            if (own == 0) {
                results = List.of();
                List<ServerProfile> all = profilesOf(compared);
                results = Simultaneously.map(
                        compared.stream().map(SimulatedTrials::model).toList(),
                        each -> run(compared.get(each), all.get(each), each == 0 ? observer : observer.withoutSteps()));
            }
            return results.get(own);
        });
    }

    /** Makes a run of one of those trials at another load. */
    Optional<RunResult> runChanged(List<Trial> compared, int own, Trial changed) {
        return unlessInterrupted(() -> run(changed, profilesOf(compared).get(own), observer.withoutWarnings()));
    }

    private static Optional<RunResult> unlessInterrupted(Supplier<RunResult> run) {
        try {
            return Optional.of(run.get());
        } catch (CancellationException interrupted) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
        }
        scratch = null;
        profiler = null;
    }

    private List<ServerProfile> profilesOf(List<Trial> compared) {
        List<ServerProfiler.Request> requests = compared.stream()
                .map(trial -> new ServerProfiler.Request(SimulatedTrials.model(trial), trial.expectedExtent()))
                .toList();
        // Each repeat has another seed, and is measured anew.
        List<Object> identities = requests.stream()
                .<Object>map(
                        request -> List.of(request.identity(), request.model().seed()))
                .toList();
        if (!identities.equals(measured)) {
            profiles = measure(requests, compared.get(0).settings());
            measured = identities;
        }
        return profiles;
    }

    /** A pause of the whole process would pass for a stall of the engine. */
    private List<ServerProfile> measure(List<ServerProfiler.Request> requests, Settings settings) {
        Path wanted = settings.isSet(ServerSettings.DATADIR) ? settings.get(ServerSettings.DATADIR) : place;
        if (profiler == null || !wanted.equals(scratchPlace)) {
            close();
            scratchPlace = wanted;
            scratch = new ScratchDirectory(wanted, observer::warn);
            profiler = new ServerProfiler(scratch.path(), observer::detail, observer::stopRequested);
        }
        for (int made = 0; made < MAX_MEASUREMENTS; made++) {
            try (PauseWatch pauses = PauseWatch.start()) {
                long startMillis = System.currentTimeMillis();
                List<ServerProfile> result = profiler.profile(requests);
                if (result.stream().allMatch(profile -> profile.replay() == null)
                        || pauses.within(startMillis, (System.currentTimeMillis() - startMillis) * 1_000_000)
                                .isZero()) {
                    return result;
                }
                observer.detail("the process was stopped for a while, so the servers are measured again");
            }
        }
        throw new RunFailedException(
                "the process was stopped during each of " + MAX_MEASUREMENTS + " measurements of the servers");
    }

    private static RunResult run(Trial trial, ServerProfile profile, RunObserver observer) {
        return SaturationSearch.run(
                trial, profile.survey().window(), (load, listener) -> run(trial, profile, load, listener), observer);
    }

    private static RunResult run(
            Trial unsized, ServerProfile profile, SaturationSearch.Load load, RunObserver observer) {
        int window = load.window();
        Settings settings = unsized.settings();
        RunPlan.Extent extent = unsized.expectedExtent();
        double target = settings.get(DriverSettings.TARGET);
        double perSecond =
                Math.min(profile.expectedThroughput(settings, window), target > 0 ? target : Double.MAX_VALUE);
        double byCount = extent.operations() > 0 || extent.time().isZero()
                ? (double) (extent.operations() > 0 ? extent.operations() : SimulatedTrials.DEFAULT_OPERATIONS)
                        / perSecond
                : Double.MAX_VALUE;
        double seconds = Math.min(
                byCount,
                extent.time().isZero()
                        ? Double.MAX_VALUE
                        : (double) extent.time().toNanos() / 1e9);
        Trial trial = unsized.with(DriverSettings.WINDOW, window);
        // A warm-up would use up a trace.
        if (!settings.isSet(DriverSettings.WARMUP) && !trial.isTrace()) {
            double operations = Math.max(
                    (double) Math.max(WARMUP_OPERATIONS, WARMUP_WINDOWS * window),
                    WARMUP_REQUESTS_AT_BUSIEST / profile.survey().busiestShare());
            double warmup = Math.min(seconds / 2, operations / perSecond);
            trial = trial.withWarmup(Duration.ofNanos((long) (1e9 * Math.min(warmup, 3600))));
        }
        Duration interval =
                settings.get(TraceSettings.SPEED) > 0 && trial.isTrace() ? Duration.ofSeconds(1) : interval(seconds);
        VirtualRack rack = new VirtualRack(
                SimulatedTrials.model(trial), profile.times(), server -> ServerTap.NONE, observer::stopRequested);
        try (RunningSystem system = new SimulatedSystem(rack.withClients(load.clients()), profile)) {
            return new TrialRunner(trial, observer, TallyCollector.withInterval(interval), progress -> {}, soFar -> {})
                    .runIn(system);
        }
    }

    /** 1, 2 or 5 times a power of ten, from a millisecond to a second. */
    private static Duration interval(double runSeconds) {
        return Duration.ofMillis(LongStream.of(2, 5, 10, 20, 50, 100, 200, 500, 1000)
                .filter(millis -> (double) (millis * SERIES_POINTS) <= 1000 * runSeconds)
                .max()
                .orElse(1));
    }

    private record SimulatedSystem(VirtualRack deployment, ServerProfile profile) implements RunningSystem {
        @Override
        public Clock clock() {
            return deployment.clock();
        }

        @Override
        public LoadSource loadSource(WorkloadSource workload, StartBarrier barrier) {
            return (settings, phase, plan, watch) -> LocalLoadSource.withHitCurve(
                    settings,
                    workload.runPhase(clock(), plan.seed()),
                    watch,
                    watched -> deployment.run(watched, plan, watch.collector(), watch.progress(), watch.readings()));
        }

        @Override
        public Optional<SimulationRecord> simulation() {
            return Optional.of(deployment.record(profile.replay()));
        }

        @Override
        public void close() {
            deployment.close();
        }
    }
}
