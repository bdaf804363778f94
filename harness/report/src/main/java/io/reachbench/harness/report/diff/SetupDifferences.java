package io.reachbench.harness.report.diff;

import io.reachbench.harness.report.Cells;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.RunRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What differs between two result files beside their figures: settings, build and machine. */
final class SetupDifferences {
    /** These differ from run to run. */
    private static final Set<String> IGNORED = Set.of("datadir", "seed", "insertoffset");

    private static final int MAX_VALUES = 8;
    private static final int DIGEST_CHARS = 8;

    private SetupDifferences() {}

    /** Rows of the group, the name, and the two values. */
    static List<List<String>> of(ResultsFile old, ResultsFile now) {
        List<List<String>> rows = new ArrayList<>();
        add(rows, "settings", settings(old), settings(now));
        add(rows, "build", build(old), build(now));
        add(rows, "machine", machine(old), machine(now));
        return rows;
    }

    private static void add(List<List<String>> rows, String group, Map<String, String> old, Map<String, String> now) {
        Stream.concat(old.keySet().stream(), now.keySet().stream())
                .distinct()
                .filter(name -> !old.getOrDefault(name, "").equals(now.getOrDefault(name, "")))
                .forEach(name -> rows.add(List.of(group, name, shown(old.get(name)), shown(now.get(name)))));
    }

    private static String shown(@Nullable String value) {
        return value == null || value.isEmpty() ? "(none)" : value;
    }

    private static Map<String, String> settings(ResultsFile file) {
        return file.runs().stream()
                .flatMap(run -> run.properties().entrySet().stream())
                .filter(property -> !IGNORED.contains(property.getKey()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        TreeMap::new,
                        Collectors.collectingAndThen(
                                Collectors.toList(), all -> listed(all.stream().map(Map.Entry::getValue)))));
    }

    private static Map<String, String> build(ResultsFile file) {
        Map<String, String> build = new LinkedHashMap<>();
        build.put("version", file.version());
        build.put("commit", Objects.requireNonNullElse(file.commit(), "").replaceFirst("(?<=^\\w{12})\\w+", ""));
        file.inputs()
                .forEach(input -> build.put(
                        "digest of " + input.name(),
                        input.digest()
                                .substring(
                                        0, Math.min(DIGEST_CHARS, input.digest().length()))));
        build.put("store", listed(file.runs().stream().map(run -> run.facts().getOrDefault("store", ""))));
        return build;
    }

    private static Map<String, String> machine(ResultsFile file) {
        List<MachineDescription> machines = Stream.concat(
                        file.runs().stream().map(RunRecord::machine), Stream.of(file.machine()))
                .filter(Objects::nonNull)
                .toList();
        Map<String, String> machine = new LinkedHashMap<>();
        machine.put("processor", listed(machines.stream().map(MachineDescription::processorOf)));
        machine.put("memory", listed(machines.stream().map(each -> Math.round(each.memoryBytes() / 0x1p30) + " GB")));
        machine.put("system", listed(machines.stream().map(MachineDescription::os)));
        machine.put("Java", listed(machines.stream().map(MachineDescription::java)));
        machines.stream()
                .flatMap(each -> each.jvmOptions().stream())
                .filter(option -> !option.startsWith("-Dreachbench."))
                .forEach(option -> machine.put("JVM option " + option, "given"));
        double[] speeds = file.runs().stream()
                .mapToDouble(FigureChange::speedOf)
                .filter(speed -> speed > 0)
                .toArray();
        machine.put(
                "speed, in steps/us",
                speeds.length == 0 ? "" : Cells.whole(Estimate.of(speeds).median()));
        return machine;
    }

    private static String listed(Stream<String> values) {
        List<String> all =
                values.filter(value -> !value.isEmpty()).distinct().sorted().toList();
        // Two long lists that differ only in what is cut off must still differ.
        return all.size() <= MAX_VALUES
                ? String.join(", ", all)
                : String.join(", ", all.subList(0, MAX_VALUES)) + " and " + (all.size() - MAX_VALUES) + " more ("
                        + Integer.toHexString(all.hashCode()) + ")";
    }
}
