package io.reachbench.harness.report;

import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunRecord;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints what limited runs. */
public final class Diagnoses {
    private Diagnoses() {}

    /** Runs of one mode and binding that come to the same causes are shown once, with the first one's evidence. */
    static void print(PrintWriter out, List<RunRecord> runs) {
        Map<String, List<RunRecord>> alike = new LinkedHashMap<>();
        for (RunRecord run : runs) {
            if (run.diagnosis() != null) {
                alike.computeIfAbsent(name(run) + run.diagnosis().causes(), key -> new ArrayList<>())
                        .add(run);
            }
        }
        for (List<RunRecord> group : alike.values()) {
            String points = group.stream()
                    .map(RunRecord::point)
                    .filter(point -> !point.equals(Point.ONLY))
                    .map(Point::label)
                    .distinct()
                    .collect(Collectors.joining("; "));
            out.println();
            out.println(name(group.get(0))
                    + (points.isEmpty() ? "" : " at " + points)
                    + (group.size() == 1 ? "" : " (" + group.size() + " runs; the figures are the first one's)"));
            lines(group.get(0).diagnosis()).forEach(line -> out.println("  " + line));
        }
    }

    /** A line for each kind of fault that should be put right before a run is quoted. */
    static List<String> alarms(List<RunRecord> runs) {
        Map<String, Set<String>> runsByText = new LinkedHashMap<>();
        for (RunRecord run : runs) {
            Stream.ofNullable(run.diagnosis())
                    .flatMap(limit -> Stream.concat(Stream.of(limit), limit.also().stream()))
                    .filter(Finding::alarm)
                    .forEach(alarm -> runsByText
                            .computeIfAbsent(
                                    "(" + alarm.cause().id() + "): " + alarm.summary(), text -> new LinkedHashSet<>())
                            .add(name(run)));
        }
        return runsByText.entrySet().stream()
                .map(alarm -> "Bottleneck of " + String.join(", ", alarm.getValue()) + " " + alarm.getKey())
                .toList();
    }

    /** None if there is no diagnosis. */
    public static List<String> lines(@Nullable Finding limit) {
        List<String> lines = new ArrayList<>();
        if (limit != null) {
            add(lines, limit.alarm() ? "Bottleneck" : "Limit", limit);
            limit.also().forEach(other -> add(lines, "Also", other));
        }
        return lines;
    }

    private static void add(List<String> lines, String label, Finding finding) {
        String where = finding.harnessLimited() ? ", in the harness" : "";
        lines.add(label + " (" + finding.cause().id() + where + "): " + finding.summary());
        finding.evidence().forEach(fact -> lines.add("  - " + fact));
        lines.add("  " + (finding.alarm() ? "Remedy: " : "To go further: ") + finding.remedy());
    }

    private static String name(RunRecord run) {
        return run.mode() + " " + run.binding();
    }
}
