package io.reachbench.harness.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.diagnosis.Diagnosis;
import io.reachbench.harness.diagnosis.Finding;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Point;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A run's diagnosis in {@code results.json}, and those of several runs below a table. */
public final class Diagnoses {
    private static final String FIELD = "diagnosis";

    private Diagnoses() {}

    public static void put(ObjectNode run, Diagnosis diagnosis) {
        write(run.putObject(FIELD), diagnosis.limit(), diagnosis.also());
    }

    /** Runs of one mode and binding that come to the same causes are shown once, with the first one's evidence. */
    static void print(PrintWriter out, List<SavedRun> runs) {
        Map<String, List<SavedRun>> alike = runs.stream()
                .filter(run -> run.json().has(FIELD))
                .collect(Collectors.groupingBy(
                        run -> name(run) + read(run).causes(), LinkedHashMap::new, Collectors.toList()));
        for (List<SavedRun> group : alike.values()) {
            String points = group.stream()
                    .map(SavedRun::point)
                    .filter(point -> !point.equals(Point.ONLY))
                    .map(Point::label)
                    .distinct()
                    .collect(Collectors.joining("; "));
            out.println();
            out.println(name(group.get(0))
                    + (points.isEmpty() ? "" : " at " + points)
                    + (group.size() == 1 ? "" : " (" + group.size() + " runs; the figures are the first one's)"));
            read(group.get(0)).lines().forEach(line -> out.println("  " + line));
        }
    }

    private static String name(SavedRun run) {
        return run.mode() + " " + run.binding();
    }

    private static void write(ObjectNode json, Finding finding, List<Finding> also) {
        json.put("cause", finding.cause().id())
                .put("alarm", finding.alarm())
                .put("harnessLimited", finding.cause().inHarness())
                .put("summary", finding.summary());
        finding.evidence().forEach(json.putArray("evidence")::add);
        ArrayNode others = json.put("remedy", finding.remedy()).putArray("also");
        also.forEach(other -> write(others.addObject(), other, List.of()));
    }

    private static Diagnosis read(SavedRun run) {
        JsonNode json = run.json().path(FIELD);
        List<Finding> also = new ArrayList<>();
        json.path("also").forEach(other -> also.add(finding(other)));
        return new Diagnosis(finding(json), also);
    }

    private static Finding finding(JsonNode json) {
        List<String> evidence = new ArrayList<>();
        json.path("evidence").forEach(fact -> evidence.add(fact.asText()));
        return new Finding(
                Arrays.stream(Cause.values())
                        .filter(cause -> cause.id().equals(json.path("cause").asText()))
                        .findFirst()
                        .orElse(Cause.UNKNOWN),
                json.path("alarm").asBoolean(),
                json.path("summary").asText(),
                evidence,
                json.path("remedy").asText());
    }
}
