package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.cluster.ProcessRuntime;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.config.PropertyFile;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.parts.ExperimentPart;
import io.reachbench.harness.parts.Precision;
import io.reachbench.harness.parts.RepeatsUntil;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.harness.sweep.ComparedBinding;
import io.reachbench.harness.sweep.Experiment;
import io.reachbench.harness.sweep.Modes;
import io.reachbench.harness.sweep.Points;
import io.reachbench.harness.sweep.SimulatedRuns;
import io.reachbench.harness.sweep.Sweep;
import io.reachbench.harness.sweep.SweepResumer;
import io.reachbench.text.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code compare} and {@code sweep} share. Each option wins over its {@code experiment.} property. */
@Command
abstract class ExperimentCommand extends Subcommand {
    private static final Setting<Duration> BUDGET = Setting.duration("--budget", "30m", "1s", "1000h", "");

    @Mixin
    WorkloadOptions workload;

    @Parameters(
            paramLabel = "BINDING",
            description = "The systems under test. Gains are over the first (default: nocache farreach)."
                    + " BINDING:NAME=VALUE is a variant with that property.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--cluster",
            paramLabel = "FILE",
            description = "Start each run's roles and clients on this file's hosts.")
    @Nullable
    Path cluster;

    @Option(
            names = "--modes",
            paramLabel = "MODE,...",
            description =
                    "Which runs to make, of simulated, uncapped, capped and rotation (default: uncapped,capped, to which compare adds simulated).")
    List<String> modes = new ArrayList<>();

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description = "Make each run N times, in turns, and show medians. From 6 on, with confidence intervals.")
    @Nullable
    Integer repeats;

    @Option(
            names = "--until",
            paramLabel = "PERCENT",
            converter = Percentage.class,
            description =
                    "Repeat, each time in a new JVM, until the 95%% interval of every gain is no wider than this, such as 3%%.")
    @Nullable
    Double until;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "With --until, begin no repeat that would end later than this (default: 30m).")
    @Nullable
    String budget;

    @Option(
            names = "--p99",
            paramLabel = "TIME",
            description = "Search for the highest rate that keeps the p99 latency within this, such as 5ms.")
    @Nullable
    String p99;

    @Option(
            names = "--no-load",
            description = "Do not load a store that keeps its own data, such as a YCSB binding's: it has the records.")
    boolean noLoad;

    @Option(names = "--out", paramLabel = "DIR", description = "Where the results go (default: results/DATE-TIME).")
    @Nullable
    Path out;

    /** @param given the properties of the command line and its files */
    abstract List<Points.Choice> points(Settings given);

    /** Prepares the folder, and returns the results to add the runs to. */
    abstract Results begin(OutputFolder folder, Results planned);

    /** Is told why a point's run could not be made. If it returns, the other points go on. */
    abstract void failed(Results results, Point point, RuntimeException failure);

    abstract void print(Results results, Path folder);

    /** Whether its default modes have simulated runs too. */
    abstract boolean simulatesByDefault();

    Experiment experiment() {
        Settings assigned = workload.assignedToAll();
        ycsb.bindings().useDb(assigned.get(HarnessSettings.DB));
        Settings given = PropertyFile.readAll(workload.files).with(assigned);
        List<String> named = bindings(given);
        List<Binding> bindings = ycsb.bindings()
                .several(named.stream().map(ComparedBinding::bindingOf).toList(), ycsb.messages::warn);
        TrialRuntime runtime = cluster == null
                ? ycsb.inProcess()
                : ProcessRuntime.read(cluster, bindings, ycsb.catalog(), ycsb.messages);
        // The binding of -db comes last, and has no name on the command line.
        List<ComparedBinding> compared = IntStream.range(0, bindings.size())
                .mapToObj(i -> ComparedBinding.of(bindings.get(i), runtime, i < named.size() ? named.get(i) : ""))
                .toList();
        Configuration properties = workload.configure(
                        ycsb, bindings.stream().distinct().toList(), runtime, Settings.empty())
                .with(ExperimentSettings.P99, p99, "--p99");
        return new Experiment(
                runtime,
                compared,
                modes(given, bindings),
                !noLoad,
                points(given),
                properties,
                workload.assignments,
                !workload.files.isEmpty());
    }

    Experiment.Plan plan(Experiment experiment) {
        return experiment.plan(
                ycsb.catalog(), ycsb.bindings().classPathEntries(), ycsb.messages.secrets(), ycsb.messages);
    }

    @Override
    public Integer call() {
        Optional<Precision> precision = precision();
        if (precision.isPresent()) {
            requireFilesForParts("--until");
        }
        Experiment experiment = experiment();
        Experiment.Plan plan = plan(experiment);
        if (cluster != null && workload.profile) {
            throw new BadInputException(
                    "--profile records this process, and --cluster runs others. Add jvm=-XX:StartFlightRecording=... to the cluster file");
        }
        if (precision.isPresent() && workload.profile) {
            throw new BadInputException("--profile records this process, and --until runs others. Use --repeat");
        }
        ycsb.interruption.defer();
        if (ycsb.part != null) {
            return makePart(ycsb.part, experiment, plan);
        }
        try (OutputFolder folder = workload.folder(ycsb, out)) {

            Results results = begin(folder, plan.results());
            plan.unusedCaches().forEach(this::warnOf);
            try {
                make(experiment, plan.sweep(), folder.path(), results, () -> ycsb.save(folder, results));
            } finally {
                if (!results.isEmpty()) {
                    report(results, folder);
                }
            }
            return results.anyFailed() ? Ycsb.FAILED : 0;
        }
    }

    /** Makes the runs that the results lack. */
    void make(Experiment experiment, Sweep sweep, Path folder, Results results, Runnable save) {
        BiConsumer<Point, RuntimeException> failed = (point, failure) -> failed(results, point, failure);
        precision()
                .ifPresentOrElse(
                        precision -> repeatsUntil(precision, experiment)
                                .run(folder, results.points(), results, save, failed),
                        () -> makeHere(experiment, sweep, folder, results, save, failed));
    }

    /** Each part's process reads the property files again, which it cannot do with a pipe. */
    void requireFilesForParts(String option) {
        for (Path file : workload.files) {
            if (EarlierFiles.isDescriptor(file)
                    || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file))) {
                throw new BadInputException("-P " + file + " can be read only once, and " + option
                        + " starts processes that read it too. Save it as a file");
            }
        }
    }

    /** Notes the point's failure in the results, and returns its cause in words. */
    String record(Results results, Point point, RuntimeException failure) {
        boolean explained = failure instanceof RunFailedException || failure instanceof BadInputException;
        String why = explained ? String.valueOf(failure.getMessage()) : failure.toString();
        results.fail(point, ycsb.messages.secrets().maskMessage(why));
        return why;
    }

    private void makeHere(
            Experiment experiment,
            Sweep sweep,
            Path place,
            Results results,
            Runnable save,
            BiConsumer<Point, RuntimeException> failed) {
        experiment.runtime().keepLogsIn(place.resolve("logs"));
        try (SimulatedRuns simulated = new SimulatedRuns(place, ycsb.messages)) {
            sweep.run(place, simulated, results, save, failed);
        }
    }

    /** It prints no table and no point's error, which the process that merges the parts does. */
    private int makePart(ExperimentPart part, Experiment experiment, Experiment.Plan plan) {
        Results results = SweepResumer.resume(part.folder(), plan.results());
        List<Point> points = part.pointsOf(results);
        Runnable save = () -> {
            results.mask(ycsb.messages.secrets());
            part.save(results, ycsb.messages.warnings());
        };
        BiConsumer<Point, RuntimeException> failed = (point, failure) -> record(results, point, failure);
        Sweep sweep = plan.sweep().only(points);
        if (part.repeat() != ExperimentPart.ALL_REPEATS) {
            makeHere(experiment, sweep.onlyRepeat(part.repeat()), part.dataPlace(), results, save, failed);
        } else if (until == null) {
            makeHere(experiment, sweep, part.dataPlace(), results, save, failed);
        } else {
            repeatsUntil(precision().orElseThrow(), experiment).run(part.dataPlace(), points, results, save, failed);
        }
        save.run();
        if (!ycsb.interruption.requested()) {
            part.markFinished();
        }
        return results.anyFailed() ? Ycsb.FAILED : 0;
    }

    private Optional<Precision> precision() {
        if (until == null && budget != null) {
            throw new BadInputException("--budget needs --until");
        }
        Settings given = Settings.empty().with(BUDGET.name(), Objects.requireNonNullElse(budget, BUDGET.defaultText()));
        return Optional.ofNullable(until).map(width -> new Precision(width, given.get(BUDGET)));
    }

    private RepeatsUntil repeatsUntil(Precision precision, Experiment experiment) {
        return new RepeatsUntil(precision, experiment.modes().repeats(), ycsb.arguments(), ycsb.messages);
    }

    /** A sweep gets no command to try, since its points may set the very properties that the remedy would. */
    private void warnOf(Experiment.UnusedCache unused) {
        if (!unused.point().equals(Point.ONLY)) {
            ycsb.messages.warn(unused.point().label() + ": " + unused.cause().warning());
            return;
        }
        String command = Stream.concat(
                        Secrets.maskArguments(ycsb.arguments()).stream(),
                        unused.cause().remedy().stream().flatMap(property -> Stream.of("-p", property)))
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : ShellWords.quote(word))
                .collect(Collectors.joining(" "));
        ycsb.messages.warn(unused.cause().warning());
        ycsb.messages.warn("To measure the cache: bin/ycsb " + command);
    }

    private void report(Results results, OutputFolder folder) {
        ycsb.messages.say("");
        print(results, folder.path());
        for (RunRecord run : results.runs()) {
            String name = (run.point().label() + " " + run.mode() + " " + run.binding()).strip();
            run.failures().forEach(failure -> ycsb.messages.error(name + ": " + failure));
        }
        ycsb.messages.say("Saved " + ycsb.save(folder, results));
    }

    private List<String> bindings(Settings given) {
        List<String> chosen = names.isEmpty() ? Points.split(given.get(ExperimentSettings.BINDINGS), "[,\\s]") : names;
        if (chosen.isEmpty()) {
            throw new BadInputException(given.describe(ExperimentSettings.BINDINGS) + ": name a binding");
        }
        return chosen;
    }

    private Modes modes(Settings given, List<Binding> bindings) {
        if (modes.isEmpty() && !given.isSet(ExperimentSettings.MODES)) {
            return defaultModes(given, bindings);
        }
        String text = modes.isEmpty() ? given.get(ExperimentSettings.MODES) : String.join(",", modes);
        Set<RunMode> chosen =
                Points.split(text, ",").stream().map(RunMode::parse).collect(Collectors.toSet());
        if (chosen.isEmpty()) {
            throw new BadInputException("--modes: expected any of simulated, uncapped, capped and rotation");
        }
        if (cluster != null && chosen.contains(RunMode.SIMULATED)) {
            throw new BadInputException("a simulated run has a rack of its own, so it does not go with --cluster");
        }
        return new Modes(chosen, repeats(given), false, until != null);
    }

    /** They have capped runs only if some binding can make them. Faults need a simulated run of the full length. */
    private Modes defaultModes(Settings given, List<Binding> bindings) {
        Set<RunMode> chosen = EnumSet.of(RunMode.UNCAPPED);
        if (bindings.stream().anyMatch(RateCapRules::appliesTo)) {
            chosen.add(RunMode.CAPPED);
        }
        boolean simulates =
                simulatesByDefault() && cluster == null && p99 == null && !given.isSet(ExperimentSettings.P99);
        if (simulates && given.isSet(SimulationSettings.FAULTS)) {
            chosen.add(RunMode.SIMULATED);
        }
        return new Modes(chosen, repeats(given), simulates && !chosen.contains(RunMode.SIMULATED), until != null);
    }

    private int repeats(Settings given) {
        if (repeats != null && (repeats < 1 || repeats > ExperimentSettings.MAX_REPEATS)) {
            throw new BadInputException(
                    "--repeat " + repeats + ": expected a number from 1 to " + ExperimentSettings.MAX_REPEATS);
        }
        return Math.max(
                until == null ? 1 : Estimate.MIN_REPEATS,
                repeats == null ? given.get(ExperimentSettings.REPEAT) : repeats);
    }
}
