package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Bytes;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Driver;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.KeyPool;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.Caveats;
import io.reachbench.harness.experiment.JitWarmup;
import io.reachbench.harness.experiment.PauseWatch;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunRecordBuilder;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.RunningSystem;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.harness.results.RotationRecord.Round;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.threads.Host;
import io.reachbench.server.ServerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Runs one rotation in one deployment: a survey of the whole workload, and then a round for each server. */
public final class Rotation {
    /** 128 MB of record numbers. */
    private static final int MAX_POOL = 16_000_000;

    private static final int MIN_POOL = 10_000;

    /** How much faster than the fastest so far a round may be before its requests run out. */
    private static final double POOL_MARGIN = 2;

    private final Trial trial;
    private final RunObserver observer;
    private final CoreWorkload workload;
    private final ToIntFunction<Bytes> serverOfKey;
    private final List<Round> rounds = new ArrayList<>();
    private final OutcomeTally tally = new OutcomeTally();
    private final List<String> errors = new ArrayList<>();
    private final Set<String> warnings = new CopyOnWriteArraySet<>();
    private final List<CounterSample.Part> sessions = new ArrayList<>();
    private final Set<String> losses = new LinkedHashSet<>();
    private Duration paused = Duration.ZERO;
    private long nanos;
    private boolean sharing;

    private Rotation(Trial trial, RunObserver observer) {
        this.trial = trial;
        this.observer = observer;
        workload = new CoreWorkload(trial.settings());
        serverOfKey = TopologyBinding.of(trial.binding())
                .orElseThrow()
                .topology(trial.settings(), workload)
                .serverOfKey();
    }

    public static boolean appliesTo(Binding binding) {
        return TopologyBinding.of(binding)
                .filter(TopologyBinding::isPartitioned)
                .isPresent();
    }

    /** The survey of a rotation of this trial. Throws {@link BadInputException} if its workload cannot be rotated. */
    public static Trial survey(Trial uncapped) {
        Settings settings = TopologyBinding.of(uncapped.binding()).orElseThrow().frozen(uncapped.settings());
        // A round's requests are drawn ahead in this process, so this process must be the client.
        settings = uncapped.runtime().withLocalClients(settings);
        Optional<String> reason =
                uncapped.isTrace() ? Optional.of("is a trace") : new CoreWorkload(settings).whyNotDrawableAhead();
        if (reason.isPresent()) {
            throw new BadInputException("rotation needs a fixed set of requests that each go to one server, but this"
                    + " workload " + reason.get() + ". Use --modes capped");
        }
        if (settings.get(DriverSettings.TARGET) > 0) {
            throw new BadInputException(settings.describe(DriverSettings.TARGET) + ": rotation runs flat out");
        }
        return uncapped.onSameData(settings, uncapped.phase())
                .timed(uncapped.extent().warmup(), settings.get(ExperimentSettings.SURVEY));
    }

    /** How long the rounds run in all. */
    public static Duration lengthOfRounds(Settings settings) {
        return lengthOfRound(settings).multipliedBy(settings.get(ServerSettings.SERVERS));
    }

    /** Takes the trial that {@link #survey} gave. In its record, the rounds replace the throughput and the operations. */
    public static RunRecordBuilder run(Trial survey, RunObserver observer) {
        return new Rotation(survey, observer).run();
    }

    private RunRecordBuilder run() {
        RunningSystem system = TrialRunner.start(trial, workload, observer, this::warn);
        RunResult survey;
        int busiest;
        try (PauseWatch pauses = PauseWatch.start()) {
            survey = survey(system);
            paused = survey.paused();
            if (!survey.failures().isEmpty() && paused.isZero() && !observer.stopRequested()) {
                throw new RunFailedException(
                        "the survey of " + survey.binding() + ": " + String.join("\n", survey.failures()));
            }
            List<Long> load = survey.measured().serverRequests();
            busiest = load.indexOf(Collections.max(load));
            if (survey.measured().growth().servers().stream()
                    .allMatch(server -> server.get(Metrics.COPY_REQUESTS) == 0)) {
                rotate(system, survey, busiest, pauses);
            } else { // The idle servers would take a round's hot keys. The survey still gives the normalized gain.
                tally.add(survey.measured().tally());
                nanos = survey.measured().periodNanos();
            }
            losses.addAll(system.losses());
        } finally {
            TrialRunner.stop(system, trial, errors);
        }
        Measurement merged = new Measurement(
                nanos, tally, new CounterSample(List.of(), sessions), 0, observer.stopRequested(), List.copyOf(errors));
        if (!paused.isZero()) {
            losses.add(PauseWatch.describe(paused));
        }
        RotationResult result = new RotationResult(busiest, List.copyOf(rounds), sharing);
        // A rotation that was cut short has no total to qualify.
        if (!merged.interrupted() && losses.isEmpty()) {
            warnings.addAll(result.caveats(survey.binding()));
        }
        return new RunRecordBuilder(survey)
                .rotation(
                        result.record(survey.measured().throughput()),
                        result.throughput(),
                        merged,
                        paused,
                        List.copyOf(losses),
                        List.copyOf(warnings));
    }

    /** Also warms the code for the rounds. */
    private RunResult survey(RunningSystem system) {
        return JitWarmup.untilWarm(observer, () -> Optional.of(new TrialRunner(trial, observer).runIn(system)))
                .orElseThrow();
    }

    /** The name of each server's core. Servers that share a core get the same name. */
    private static List<String> cores(RunningSystem system) {
        Deployment deployment = system.deployment();
        List<Role> servers = deployment.roles().stream()
                .filter(role -> role.kind().equals(Role.SERVER))
                .toList();
        String loops = deployment.facts().get(Host.SERVER_LOOPS);
        List<String> hosts = system.serverHosts();
        List<String> cores = new ArrayList<>();
        for (int server = 0; server < servers.size(); server++) {
            Long cpu = servers.get(server).counters().get(Metrics.PINNED_CPU.name());
            if (cpu != null) {
                cores.add("CPU " + cpu + (hosts.isEmpty() ? "" : " of " + hosts.get(server)));
            } else {
                cores.add("thread " + (loops == null ? server : server % Integer.parseInt(loops)));
            }
        }
        return cores;
    }

    private void rotate(RunningSystem system, RunResult survey, int busiest, PauseWatch pauses) {
        List<String> cores = cores(system);
        Settings settings = survey.trial().settings();
        RunPlan.Extent extent = new RunPlan.Extent(
                settings.get(ExperimentSettings.ROUND_SETTLE), 0, settings.get(ExperimentSettings.ROUND));
        RunPlan plan = RunPlan.from(settings, extent);
        SplittableRandom random = new SplittableRandom(plan.seed()).split();

        double seconds = (double) lengthOfRound(settings).toNanos() / 1e9;
        // One server batches better than many, so a round can be far faster than the survey.
        double fastest = 2 * survey.measured().throughput();
        int[] order = IntStream.concat(
                        IntStream.of(busiest), IntStream.range(0, cores.size()).filter(server -> server != busiest))
                .toArray();
        for (int server : order) {
            if (observer.stopRequested() || !errors.isEmpty() || !paused.isZero()) {
                return;
            }
            int size = (int) Math.min(MAX_POOL, Math.max(MIN_POOL, POOL_MARGIN * fastest * seconds));
            KeyPool pool = new KeyPool(workload, serverOfKey, busiest, server, size, random);
            long startMillis = System.currentTimeMillis() + extent.warmup().toMillis();
            Measurement measured = Driver.run(
                    system.deployment(),
                    pool.workload(),
                    plan,
                    system.clock(),
                    observer::stopRequested,
                    observer::progress);
            paused = pauses.within(startMillis, (System.currentTimeMillis() - startMillis) * 1_000_000);
            fastest = Math.max(fastest, measured.throughput());
            boolean shared = server != busiest && cores.get(server).equals(cores.get(busiest));
            sharing |= shared;
            Round round = RotationResult.round(busiest, server, pool.shareOfFirst(), measured, shared);
            rounds.add(round);
            if (round.strayRequests() > 0) {
                warn("In a round of " + survey.binding() + ", requests reached servers that should have been idle.");
            }
            tally.add(measured.tally());
            sessions.addAll(measured.growth().sessions());
            nanos += measured.periodNanos();
            errors.addAll(measured.errors());
            Caveats.unexplainedMisses(trial, measured).ifPresent(errors::add);
            if (pool.ranOut()) {
                warn("A round of " + survey.binding() + " used up the requests drawn for it, and sent some twice.");
            }
        }
    }

    private void warn(String sentence) {
        warnings.add(sentence);
        observer.warn(sentence);
    }

    private static Duration lengthOfRound(Settings settings) {
        return settings.get(ExperimentSettings.ROUND).plus(settings.get(ExperimentSettings.ROUND_SETTLE));
    }
}
