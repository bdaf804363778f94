package io.reachbench.harness.config;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Design;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.workload.ChangeSettings;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.runtime.BindingSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * The bindings that are installed, and every property that is declared. Validation, help and results all use it.
 *
 * @param pluginPath the entries of {@code -cp}, if it has designs or policies, which the roles' processes then need
 */
public record Catalog(List<Binding> bindings, List<Path> pluginPath) {
    public Catalog(List<Binding> bindings) {
        this(bindings, List.of());
    }

    public static Catalog installed() {
        return new Catalog(Stream.concat(
                        ServiceLoader.load(Binding.class).stream().map(ServiceLoader.Provider::get),
                        fromPlugins(List.of(), List.of()).stream())
                .sorted(Comparator.comparing(Binding::name))
                .toList());
    }

    /** The bindings of the installed designs and of these, each of which can use these policies too. */
    public static List<Binding> fromPlugins(List<Design> designs, List<CachePolicy> policies) {
        return ServiceLoader.load(BindingSource.class).stream()
                .flatMap(source -> source.get().bindings(designs, policies).stream())
                .toList();
    }

    /** The arguments for a {@code ycsb} in another process, so that it has the same designs and policies. */
    public List<String> withPlugins(List<String> arguments) {
        return Stream.concat(
                        pluginPath.stream().flatMap(entry -> Stream.of("-cp", entry.toString())), arguments.stream())
                .toList();
    }

    /** The properties that apply whatever the binding, by heading. */
    public static Map<String, List<Setting<?>>> general() {
        Map<String, List<Setting<?>>> groups = new LinkedHashMap<>();
        groups.put("Workload", WorkloadSettings.ALL);
        groups.put("Changing popularity", ChangeSettings.ALL);
        groups.put("Traces", TraceSettings.ALL);
        groups.put("Driver", DriverSettings.ALL);
        groups.put("Comparison and status", HarnessSettings.ALL);
        groups.put("Experiments", ExperimentSettings.ALL);
        groups.put("Simulation", SimulationSettings.ALL);
        groups.put("Output of load and run", OutputSettings.ALL);
        return groups;
    }

    /** Every property of a run with this binding. */
    public static List<Setting<?>> declaredFor(Binding binding) {
        return declaredFor(binding, List.of());
    }

    /** The same, in a runtime that has properties of its own. */
    public static List<Setting<?>> declaredFor(Binding binding, List<Setting<?>> ofRuntime) {
        return declaredFor(List.of(binding), ofRuntime);
    }

    /** Every property that a run with any of these bindings reads. */
    public static List<Setting<?>> declaredFor(List<Binding> bindings, List<Setting<?>> ofRuntime) {
        List<Setting<?>> declared = new ArrayList<>();
        general().values().forEach(declared::addAll);
        bindings.forEach(binding -> declared.addAll(binding.settings()));
        declared.addAll(ofRuntime);
        return declared;
    }

    public static boolean declares(List<Setting<?>> declared, String property) {
        return declared.stream().anyMatch(setting -> setting.declares(property));
    }

    /** The text of each of these properties, given or not. A family counts with the members that are given. */
    public static SortedMap<String, String> valuesOf(List<Setting<?>> declared, Settings settings) {
        SortedMap<String, String> values = new TreeMap<>(settings.asMap());
        values.keySet().removeIf(name -> !declares(declared, name));
        declared.stream()
                .filter(setting -> !setting.name().endsWith("*"))
                .forEach(setting -> values.putIfAbsent(setting.name(), setting.defaultText()));
        return values;
    }

    public List<String> names() {
        return bindings.stream().map(Binding::name).toList();
    }

    /** " Did you mean NAME?" for the name that is closest to a mistyped one, or nothing if none is close. */
    static String suggest(String typed, Collection<String> names) {
        String word = typed.toLowerCase(Locale.ROOT);
        // With a limit, a distance over it comes back as -1.
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(1 + Math.min(2, word.length() / 5));
        return names.stream()
                .filter(name -> distance.apply(word, name) >= 0)
                .min(Comparator.comparing(name -> distance.apply(word, name)))
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }

    public Optional<Binding> find(String name) {
        return bindings.stream()
                .filter(binding -> binding.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Throws {@link BadInputException} if there is no such binding. */
    public Binding binding(String name) {
        return find(name)
                .orElseThrow(() -> new BadInputException("there is no binding named '" + name + "'."
                        + suggest(name, names()) + " The bindings are: " + String.join(", ", names())));
    }

    /** The path that a property's value is or holds, if any. */
    public static Optional<Path> pathIn(Object value) {
        Optional<?> present = value instanceof Optional<?> optional ? optional : Optional.of(value);
        return present.filter(Path.class::isInstance).map(Path.class::cast);
    }
}
