package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.topology.UnusableCache;
import io.reachbench.text.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a comparison or a sweep is asked to measure. A comparison is a sweep of one point.
 *
 * @param loadsExternal whether stores that keep their own data are loaded
 * @param properties those of the command line and its files
 * @param assignments those of {@code -p} alone
 * @param hasFiles whether {@code -P} was given
 */
public record Experiment(
        TrialRuntime runtime,
        List<ComparedBinding> compared,
        Modes modes,
        boolean loadsExternal,
        List<Points.Choice> points,
        Configuration properties,
        List<String> assignments,
        boolean hasFiles) {
    private static final String DEFAULT_WORKLOAD = "workloads/skewed-writes";

    /**
     * The runs to make, all checked and none started.
     *
     * @param results without runs so far
     */
    public record Plan(Sweep sweep, Results results, List<UnusedCache> unusedCaches) {}

    /** A point at which a binding's cache can hold no record. */
    public record UnusedCache(Point point, UnusableCache cause) {}

    /**
     * Throws {@link BadInputException} if any run of any point could not be made.
     *
     * @param secrets learns those among the points' properties
     */
    public Plan plan(Catalog catalog, List<Path> userClassPath, Secrets secrets, RunObserver observer) {
        checkBindings();
        Configuration base = baseProperties(observer);
        List<Comparison> comparisons = new ArrayList<>();
        List<UnusedCache> unusedCaches = new ArrayList<>();
        Map<List<Map<String, String>>, Point> pointByProperties = new HashMap<>();
        for (Points.Choice choice : points) {
            Point point = choice.point();
            try {
                Configuration own = choice.over(base, catalog).over(runtime.defaults());
                List<Map<String, String>> ofBindings = bindings().stream()
                        .map(binding -> own.settingsFor(binding).asMap())
                        .toList();
                ofBindings.forEach(given -> given.forEach(secrets::learn));
                own.check(bindings(), runtime.settings(), catalog, observer::warn);
                choice.properties().forEach(this::requireVariable);
                comparisons.add(
                        new Comparison(point, runtime, compared, own, modes, isCountGiven(choice), observer::warn));
                compared.forEach(each ->
                        unusedCache(each, own).ifPresent(cause -> unusedCaches.add(new UnusedCache(point, cause))));
                Point same = pointByProperties.putIfAbsent(ofBindings, point);
                if (same != null) {
                    observer.warn(
                            "The points " + same.label() + " and " + point.label() + " have the same properties.");
                }
            } catch (BadInputException e) {
                throw point.equals(Point.ONLY) ? e : new BadInputException(point.label() + ": " + e.getMessage(), e);
            }
        }
        Sweep sweep = new Sweep(comparisons, modes, loadsExternal, InputDigests.ofCode(userClassPath), observer);
        Settings shared = properties.shared();
        long seed = shared.get(DriverSettings.SEED).orElseGet(Configuration::randomSeed);
        List<Point> all = points.stream().map(Points.Choice::point).toList();
        return new Plan(
                sweep,
                new Results(shared.get(ExperimentSettings.TITLE), names(), all, sweep.fingerprint(), seed),
                unusedCaches);
    }

    private List<String> names() {
        return compared.stream().map(ComparedBinding::name).toList();
    }

    private List<Binding> bindings() {
        return compared.stream().map(ComparedBinding::binding).distinct().toList();
    }

    private void checkBindings() {
        if (Set.copyOf(names()).size() < compared.size()) {
            throw new BadInputException(
                    "a binding is named twice in '" + String.join(" ", names()) + "'; see --repeat");
        }
        if (!loadsExternal && bindings().stream().noneMatch(InitialLoad::keepsOwnData)) {
            throw new BadInputException("--no-load is for a store that keeps its own data. Each run of "
                    + String.join(" and ", names()) + " starts in a new directory");
        }
    }

    /** The properties that every point starts from. */
    private Configuration baseProperties(RunObserver observer) {
        Settings given = properties.shared();
        OutputSettings.ALL.stream()
                .filter(given::isSet)
                .forEach(setting -> observer.warn("The property " + setting.name() + " is for load and run only."));
        // The experiment has one seed, whatever a point's workload file says. A random one stays out of the properties,
        // so that a resumed sweep can keep its earlier one.
        Configuration base = properties.with(DriverSettings.SEED, given.text(DriverSettings.SEED), "");
        boolean hasWorkload = hasFiles
                || TraceWorkload.isNamedIn(given)
                || TraceWorkload.isNamedIn(runtime.defaults())
                || WorkloadSettings.ALL.stream().anyMatch(runtime.defaults()::isSet);
        return hasWorkload
                ? base
                : base.over(Settings.empty().with(ExperimentSettings.WORKLOAD.name(), DEFAULT_WORKLOAD));
    }

    private static Optional<UnusableCache> unusedCache(ComparedBinding compared, Configuration configuration) {
        Settings settings = compared.settingsIn(configuration);
        return TopologyBinding.of(compared.binding())
                .flatMap(binding -> binding.topology(settings, TraceWorkload.orCore(settings, warning -> {}))
                        .unusableCache());
    }

    /** Whether the user chose the number of operations, and did not just take a workload file's. */
    private boolean isCountGiven(Points.Choice choice) {
        return Configuration.names(choice.properties(), WorkloadSettings.OPERATION_COUNT)
                || Configuration.names(assignments, WorkloadSettings.OPERATION_COUNT);
    }

    /** A whole sweep over a misspelt name would be wasted, so that is an error and not a warning. */
    private void requireVariable(String property) {
        String name = property.substring(property.indexOf(':') + 1);
        if (!ComparedBinding.canVary(name, Catalog.declaredFor(bindings(), runtime.settings()))) {
            throw new BadInputException("cannot vary " + name + ": no run of these bindings reads it");
        }
        if (assignments.stream().anyMatch(assignment -> assignment.startsWith(property + "="))) {
            throw new BadInputException(
                    property + " is both varied and set by -p. Choose its values with --vary or --point");
        }
    }
}
