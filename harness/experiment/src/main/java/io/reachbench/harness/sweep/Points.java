package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.PropertyFile;
import io.reachbench.harness.results.Point;
import io.reachbench.text.Secrets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the points of a sweep: each listed point, crossed with every value of each varied property. */
public final class Points {
    static final int MAX_POINTS = 1000;

    /** In a point, names a workload file. */
    private static final String FILE = "file";

    /**
     * A point and how it differs from the others.
     *
     * @param given its properties, with its {@code label} and {@code file} if it has them
     */
    public record Choice(Point point, Map<String, String> given) {
        /** The names of the properties that it sets, each after its {@code BINDING:} if it has one. */
        public List<String> properties() {
            return given.keySet().stream()
                    .filter(name -> !name.equals(FILE) && !name.equals(Point.LABEL))
                    .toList();
        }

        /** Its own properties win over those of {@code base}, which win over its workload file. */
        public Configuration over(Configuration base, Catalog catalog) {
            List<String> assignments = properties().stream()
                    .map(name -> name + "=" + given.get(name))
                    .toList();
            Configuration own = Configuration.read(List.of(), assignments, catalog);
            Map<String, Settings> perBinding = new LinkedHashMap<>(base.perBinding());
            own.perBinding().forEach((binding, settings) -> perBinding.merge(binding, settings, Settings::with));
            Settings workload = PropertyFile.readAll(files(base));
            return new Configuration(workload.with(base.shared()).with(own.shared()), perBinding);
        }

        private List<Path> files(Configuration base) {
            String file = given.get(FILE);
            try {
                return file == null
                        ? base.shared().get(ExperimentSettings.WORKLOAD).stream()
                                .toList()
                        : List.of(Path.of(file));
            } catch (InvalidPathException e) {
                throw new BadInputException("file=" + file + ": " + e.getReason(), e);
            }
        }

        private Choice with(String name, String value) {
            if (given.containsKey(name) || point.values().containsKey(name)) {
                throw new BadInputException(name + " is both varied and set by a point");
            }
            return new Choice(
                    new Point(plus(point.values(), name, Secrets.maskValue(name, value))), plus(given, name, value));
        }
    }

    private Points() {}

    /**
     * @param varied each as {@code NAME=V1,V2}; of two with one name, the later counts
     * @param listed each as {@code NAME=VALUE NAME=VALUE}
     */
    public static List<Choice> read(List<String> varied, List<String> listed) {
        Map<String, List<String>> axes = new LinkedHashMap<>();
        for (String text : varied) {
            Map.Entry<String, String> axis = assignment(text, "--vary " + text + ": expected NAME=V1,V2...");
            List<String> values = Arrays.stream(axis.getValue().split(",", -1))
                    .map(String::strip)
                    .toList();
            if (values.contains("") || Set.copyOf(values).size() < values.size()) {
                throw new BadInputException("--vary " + text + ": a value is empty or given twice");
            }
            if (values.stream()
                            .map(value -> Secrets.maskValue(axis.getKey(), value))
                            .distinct()
                            .count()
                    < values.size()) {
                throw new BadInputException(
                        "--vary " + axis.getKey()
                                + ": the values differ only in a secret, which results never show. Use --point 'label=TEXT NAME=VALUE'");
            }
            axes.put(axis.getKey(), values);
        }
        List<Choice> choices = listed.isEmpty() ? List.of(new Choice(Point.ONLY, Map.of())) : listed(listed);
        requireFew(choices.size());
        for (Map.Entry<String, List<String>> axis : axes.entrySet()) {
            requireFew((long) choices.size() * axis.getValue().size());
            choices = choices.stream()
                    .flatMap(choice -> axis.getValue().stream().map(value -> choice.with(axis.getKey(), value)))
                    .toList();
        }
        return choices;
    }

    /** The parts of a property that holds a list. */
    public static List<String> split(String text, String separator) {
        return Arrays.stream(text.split(separator, -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** Points go by their first property if that tells them apart, and otherwise by their label or whole text. */
    private static List<Choice> listed(List<String> texts) {
        List<Map<String, String>> points = texts.stream().map(Points::point).toList();
        String first = points.get(0).keySet().iterator().next();
        boolean byFirst = points.stream().allMatch(point -> point.containsKey(first) && !point.containsKey(Point.LABEL))
                && points.stream().map(point -> point.get(first)).distinct().count() == points.size();
        List<Choice> choices = new ArrayList<>();
        for (Map<String, String> given : points) {
            String name = byFirst ? first : Point.LABEL;
            Map<String, String> shown = new LinkedHashMap<>(given);
            shown.replaceAll(Secrets::maskValue);
            Point point = new Point(Map.of(name, shown.getOrDefault(name, new Point(shown).label())));
            if (choices.stream().anyMatch(choice -> choice.point().equals(point))) {
                throw new BadInputException("two points are named '" + point.label() + "'; see --repeat");
            }
            choices.add(new Choice(point, given));
        }
        return choices;
    }

    private static Map<String, String> point(String text) {
        String refusal = "--point '" + text + "': expected NAME=VALUE, with spaces between several and no name twice";
        Map<String, String> given = new LinkedHashMap<>();
        for (String word : split(text, "\\s")) {
            Map.Entry<String, String> one = assignment(word, refusal);
            if (given.put(one.getKey(), one.getValue()) != null) {
                throw new BadInputException(refusal);
            }
        }
        if (given.isEmpty()) {
            throw new BadInputException(refusal);
        }
        return given;
    }

    private static Map.Entry<String, String> assignment(String text, String refusal) {
        int equals = text.indexOf('=');
        String name = text.substring(0, Math.max(0, equals)).strip();
        if (name.isEmpty()) {
            throw new BadInputException(refusal);
        }
        return Map.entry(name, text.substring(equals + 1));
    }

    private static void requireFew(long points) {
        if (points > MAX_POINTS) {
            throw new BadInputException("a sweep may have at most " + MAX_POINTS + " points");
        }
    }

    private static Map<String, String> plus(Map<String, String> map, String name, String value) {
        Map<String, String> copy = new LinkedHashMap<>(map);
        copy.put(name, value);
        return copy;
    }
}
