package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.cluster.ProcessRuntime;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.harness.report.Results;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.sweep.ComparedBinding;
import io.reachbench.harness.sweep.Comparison;
import io.reachbench.harness.sweep.InputDigests;
import io.reachbench.harness.sweep.Points;
import io.reachbench.harness.sweep.Sweep;
import io.reachbench.net.Caching;
import io.reachbench.text.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a command line of {@code compare} or {@code sweep} asks for, with every point checked and nothing started.
 *
 * @param results empty so far
 *
 * @param warnings of what the runs will not be able to show
 */
record Experiment(Sweep sweep, Results results, TrialRuntime runtime, List<String> warnings) {
    private static final String DEFAULT_WORKLOAD = "workloads/skewed-writes";

    /** @param points finds the points, given the properties of the command line and its files */
    static Experiment plan(
            Ycsb ycsb,
            WorkloadOptions workload,
            ExperimentOptions options,
            Function<Settings, List<Points.Choice>> points) {
        ycsb.bindings().useDb(workload.assignedDb());
        Messages messages = ycsb.messages();
        Settings given = Configuration.read(workload.files, List.of(), ycsb.catalog())
                .shared()
                .with(sharedAssignments(ycsb, workload));
        List<String> names = options.bindings(given);
        List<Binding> named = ycsb.bindings()
                .compared(names.stream().map(ComparedBinding::bindingOf).toList(), messages::warn);
        TrialRuntime runtime = options.cluster == null
                ? ycsb.bindings().inProcess()
                : ProcessRuntime.read(options.cluster, named, ycsb.catalog(), messages);
        List<ComparedBinding> contenders = contenders(named, runtime, names);
        List<String> labels = contenders.stream().map(ComparedBinding::name).toList();
        List<Binding> bindings =
                contenders.stream().map(ComparedBinding::binding).distinct().toList();
        if (Set.copyOf(labels).size() < labels.size()) {
            throw new BadInputException("a binding is named twice in '" + String.join(" ", names) + "'; see --repeat");
        }
        if (options.noLoad && bindings.stream().noneMatch(InitialLoad::keepsOwnData)) {
            throw new BadInputException("--no-load is for a store that keeps its own data. Each run of "
                    + String.join(" and ", labels) + " starts in a new directory");
        }
        Set<RunMode> modes = options.modes(given, bindings);
        int repeats = options.repeats(given);
        List<Points.Choice> choices = points.apply(given);

        Configuration configured = workload.configure(ycsb, bindings, runtime, Settings.empty());
        long seed = configured.shared().get(DriverSettings.SEED).orElse(0L);
        // A seed that was chosen stays out of the plan, so that a resumed sweep can go on with its earlier one.
        Settings shared =
                options.withP99(configured.shared()).with(DriverSettings.SEED.name(), given.text(DriverSettings.SEED));
        Configuration base = new Configuration(shared, configured.perBinding());
        if (workload.files.isEmpty()
                && !TraceWorkload.isNamedIn(given)
                && WorkloadSettings.ALL.stream().noneMatch(runtime.defaults()::isSet)
                && !TraceWorkload.isNamedIn(runtime.defaults())) {
            base = base.over(Settings.empty().with(ExperimentSettings.WORKLOAD.name(), DEFAULT_WORKLOAD));
        }
        OutputSettings.ALL.stream()
                .filter(shared::isSet)
                .forEach(setting -> messages.warn("The property " + setting.name() + " is for load and run only."));

        List<Comparison> comparisons = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Map<List<Map<String, String>>, Point> seen = new HashMap<>();
        for (Points.Choice choice : choices) {
            Point point = choice.point();
            try {
                Configuration own = choice.over(base, ycsb.catalog()).over(runtime.defaults());
                bindings.forEach(binding -> own.settingsFor(binding).asMap().forEach(messages.secrets()::learn));
                own.check(bindings, runtime.settings(), ycsb.catalog(), messages::warn);
                choice.properties()
                        .forEach(name ->
                                requireVariable(name, Catalog.declaredFor(bindings, runtime.settings()), workload));
                comparisons.add(new Comparison(
                        point, runtime, contenders, own, modes, isCountGiven(choice, workload), messages::warn));
                for (int i = 0; i < contenders.size(); i++) {
                    Settings settings = own.settingsFor(contenders.get(i).binding())
                            .with(contenders.get(i).own());
                    if (named.get(i) instanceof Caching cache) {
                        cache.whyUncacheable(settings, TraceWorkload.orCore(settings, warning -> {}))
                                .ifPresent(obstacle -> warnings.addAll(advice(ycsb, point, obstacle)));
                    }
                }
                Point same = seen.putIfAbsent(
                        bindings.stream()
                                .map(own::settingsFor)
                                .map(Settings::asMap)
                                .toList(),
                        point);
                if (same != null) {
                    messages.warn(
                            "The points " + same.label() + " and " + point.label() + " have the same properties.");
                }
            } catch (BadInputException e) {
                throw point.equals(Point.ONLY) ? e : new BadInputException(point.label() + ": " + e.getMessage(), e);
            }
        }
        Sweep sweep = new Sweep(
                comparisons,
                repeats,
                !options.noLoad,
                InputDigests.ofCode(ycsb.bindings().classPathEntries()),
                messages);
        return new Experiment(
                sweep,
                new Results(
                        given.get(ExperimentSettings.TITLE),
                        labels,
                        choices.stream().map(Points.Choice::point).toList(),
                        sweep.fingerprint(),
                        seed),
                runtime,
                warnings);
    }

    /** While the user can still stop without having waited for anything. */
    void warnBeforeRunning(Ycsb ycsb) {
        warnings.forEach(ycsb.messages()::warn);
    }

    /** A sweep gets no command, since its points may set the very properties that the remedy would. */
    private static List<String> advice(Ycsb ycsb, Point point, Caching.Uncacheable obstacle) {
        if (!point.equals(Point.ONLY)) {
            return List.of(point.label() + ": " + obstacle.warning());
        }
        String command = Stream.concat(
                        Secrets.maskArguments(ycsb.arguments()).stream(),
                        obstacle.remedy().stream().flatMap(property -> Stream.of("-p", property)))
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : ShellWords.quote(word))
                .collect(Collectors.joining(" "));
        return List.of(obstacle.warning(), "To measure the cache: bin/ycsb " + command);
    }

    /** Opens the output folder, which also takes the logs of the runs' clusters. */
    OutputFolder folder(Ycsb ycsb, WorkloadOptions workload, ExperimentOptions options) {
        if (!runtime.hasLocalRoles() && workload.profile) {
            throw new BadInputException(
                    "--profile records this process, and --cluster runs others. Add jvm=-XX:StartFlightRecording=... to the cluster file");
        }
        OutputFolder folder = workload.folder(ycsb, options.out);
        runtime.keepLogsIn(folder.path().resolve("logs"));
        return folder;
    }

    /** Says why runs failed, and saves the results a last time. */
    static void conclude(Ycsb ycsb, Results results, OutputFolder folder) {
        for (SavedRun run : results.runs()) {
            String name = (run.point().label() + " " + run.mode() + " " + run.binding()).strip();
            run.failures().forEach(failure -> ycsb.messages().error(name + ": " + failure));
        }
        ycsb.messages().say("Saved " + folder.save(ycsb, results));
    }

    /** Those that are named, and then the one that {@code -db} adds. */
    private static List<ComparedBinding> contenders(List<Binding> bindings, TrialRuntime runtime, List<String> names) {
        return IntStream.range(0, bindings.size())
                .mapToObj(i -> ComparedBinding.of(bindings.get(i), runtime, i < names.size() ? names.get(i) : ""))
                .toList();
    }

    /** Whether the user chose the number of operations, and did not just take a workload file's. */
    private static boolean isCountGiven(Points.Choice choice, WorkloadOptions workload) {
        return Stream.concat(choice.properties().stream(), workload.assignments.stream())
                .anyMatch(text -> text.matches("(?s)([^=]*:)?\\s*operationcount\\s*(=.*)?"));
    }

    /** Those for one binding cannot be read yet, since naming a binding may be what adds it to the catalog. */
    private static Settings sharedAssignments(Ycsb ycsb, WorkloadOptions workload) {
        List<String> shared = workload.assignments.stream()
                .filter(assignment -> !assignment.matches("(?s)[^=]*:.*"))
                .toList();
        return Configuration.read(List.of(), shared, ycsb.catalog()).shared();
    }

    /** A whole sweep over a misspelt name would be wasted, so that is refused and not just warned of. */
    private static void requireVariable(String property, List<Setting<?>> declared, WorkloadOptions workload) {
        String name = property.substring(property.indexOf(':') + 1);

        if (name.startsWith("experiment.") || declared.stream().noneMatch(setting -> setting.declares(name))) {
            throw new BadInputException("cannot vary " + name + ": no run of these bindings reads it");
        }
        if (workload.assignments.stream().anyMatch(assignment -> assignment.startsWith(property + "="))) {
            throw new BadInputException(
                    property + " is both varied and set by -p. Choose its values with --vary or --point");
        }
    }
}
