package io.reachbench.harness.config;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The properties on a command line: those for every binding, and those given as {@code BINDING:name=value}.
 *
 * @param perBinding by the binding's name
 */
public record Configuration(Settings shared, Map<String, Settings> perBinding) {
    /** Later files win over earlier ones, and {@code name=value} assignments over all files. */
    public static Configuration read(List<Path> files, List<String> assignments, Catalog catalog) {
        Settings shared = PropertyFile.readAll(files);
        Map<String, Settings> perBinding = new LinkedHashMap<>();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            String name = assignment.substring(0, Math.max(0, equals)).strip();
            int colon = name.indexOf(':');
            if (colon + 1 == name.length()) {
                throw new BadInputException("-p " + assignment + ": expected name=value");
            }
            Settings one = Settings.empty().with(name.substring(colon + 1), assignment.substring(equals + 1));
            if (colon < 0) {
                shared = shared.with(one);
            } else {
                perBinding.merge(catalog.binding(name.substring(0, colon)).name(), one, Settings::with);
            }
        }
        return new Configuration(shared, perBinding);
    }

    /** A copy in which {@code defaults} apply where the user gave nothing. */
    public Configuration over(Settings defaults) {
        return new Configuration(defaults.with(shared), perBinding);
    }

    /** A copy with one property set for every binding, unless {@code text} is null. */
    public Configuration with(Setting<?> setting, @Nullable String text, String origin) {
        return text == null ? this : new Configuration(shared.with(setting.name(), text, origin), perBinding);
    }

    /** Whether one of these, each a name or an assignment with or without a binding, is of this property. */
    public static boolean names(List<String> assignments, Setting<?> setting) {
        return assignments.stream()
                .map(text -> text.split("=", 2)[0])
                .anyMatch(name -> name.substring(name.indexOf(':') + 1).strip().equals(setting.name()));
    }

    /** For a user who gives none. */
    public static long randomSeed() {
        return ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
    }

    public Settings settingsFor(Binding binding) {
        return shared.with(perBinding.getOrDefault(binding.name(), Settings.empty()));
    }

    /** Parses every value that these bindings' runs will read, and warns of each property that none of them will. */
    public void check(List<Binding> bindings, List<Setting<?>> ofRuntime, Catalog catalog, Consumer<String> warnings) {
        for (Binding binding : bindings) {
            Catalog.declaredFor(binding, ofRuntime).forEach(settingsFor(binding)::get);
        }
        warnOfUnused(shared, bindings, ofRuntime, catalog, warnings);
        perBinding.forEach((name, settings) -> {
            List<Binding> named = bindings.stream()
                    .filter(binding -> binding.name().equals(name))
                    .toList();
            if (!named.isEmpty()) {
                warnOfUnused(settings, named, ofRuntime, catalog, warnings);
            } else {
                warnings.accept("The properties for " + name + " have no effect: this command does not run it.");
            }
        });
    }

    private static void warnOfUnused(
            Settings settings,
            List<Binding> bindings,
            List<Setting<?>> ofRuntime,
            Catalog catalog,
            Consumer<String> warnings) {
        List<Setting<?>> read = Catalog.declaredFor(bindings, ofRuntime);
        List<Setting<?>> known = Catalog.declaredFor(catalog.bindings(), List.of());
        for (String name : settings.asMap().keySet()) {
            if (Catalog.declares(read, name)) {
                warnIfOnlyPassedOn(name, read, warnings);
            } else if (Catalog.declares(known, name)) {
                List<String> names = bindings.stream().map(Binding::name).toList();
                warnings.accept("The property " + name + " has no effect on " + String.join(" or ", names) + ".");
            } else {
                warnings.accept("The property " + name + " is unknown and has no effect."
                        + Catalog.suggest(
                                name, known.stream().map(Setting::name).toList()));
            }
        }
    }

    /** A binding that takes any property would otherwise hide a misspelling of one of ours. */
    private static void warnIfOnlyPassedOn(String name, List<Setting<?>> read, Consumer<String> warnings) {
        if (read.stream()
                .noneMatch(setting -> setting.declares(name) && !setting.name().equals("*"))) {
            String suggestion =
                    Catalog.suggest(name, read.stream().map(Setting::name).toList());
            if (!suggestion.isEmpty()) {
                warnings.accept("The property " + name + " is only passed on to the binding." + suggestion);
            }
        }
    }
}
