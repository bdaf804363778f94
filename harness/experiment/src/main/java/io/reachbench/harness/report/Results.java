package io.reachbench.harness.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.experiment.Summary;
import io.reachbench.harness.results.Fingerprint;
import io.reachbench.harness.results.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that a command has measured so far, by point. */
public final class Results {
    private final String title;
    private final List<String> bindings;
    private final Fingerprint fingerprint;
    private final long seed;
    private final List<SavedRun> runs = new ArrayList<>();
    private final Map<Point, List<SavedRun>> byPoint = new LinkedHashMap<>();
    private final Map<Point, String> errors = new HashMap<>();

    /**
     * @param bindings their names; gains are over the first
     * @param fingerprint of the planned runs, by which a sweep knows its own results
     * @param seed of the first repeat
     */
    public Results(String title, List<String> bindings, List<Point> points, Fingerprint fingerprint, long seed) {
        this.title = title;
        this.bindings = bindings;
        this.fingerprint = fingerprint;
        this.seed = seed;
        points.forEach(point -> byPoint.put(point, new ArrayList<>()));
    }

    public static Results of(RunResult run) {
        Results results = new Results(
                "",
                List.of(run.binding()),
                List.of(Point.ONLY),
                Fingerprint.NONE,
                run.plan().seed());
        results.add(Point.ONLY, 1, ResultsFile.describe(run));
        return results;
    }

    public void add(Point point, int repeat, ObjectNode run) {
        run.put("repeat", repeat).set("point", ResultsFile.tree(point.values()));
        ResultsFile.mark(run);
        runs.add(new SavedRun(run));
        byPoint.computeIfAbsent(point, unused -> new ArrayList<>()).add(new SavedRun(run));
    }

    /** Notes why the rest of a point's runs could not be made. */
    public void fail(Point point, String why) {
        errors.put(point, why);
    }

    public String title() {
        return title;
    }

    public List<String> bindings() {
        return bindings;
    }

    public Fingerprint fingerprint() {
        return fingerprint;
    }

    public long seed() {
        return seed;
    }

    public List<Point> points() {
        return List.copyOf(byPoint.keySet());
    }

    /** The names whose values tell the points apart. */
    public List<String> varied() {
        return List.copyOf(points().get(0).values().keySet());
    }

    public List<SavedRun> runs() {
        return Collections.unmodifiableList(runs);
    }

    public List<SavedRun> runsOf(Point point) {
        return Collections.unmodifiableList(byPoint.getOrDefault(point, List.of()));
    }

    public Summary summary(Point point) {
        return new Summary(bindings, runsOf(point));
    }

    public Optional<String> error(Point point) {
        return Optional.ofNullable(errors.get(point));
    }

    public boolean isEmpty() {
        return runs.isEmpty() && errors.isEmpty();
    }

    public boolean anyFailed() {
        return !errors.isEmpty()
                || runs.stream().anyMatch(run -> !run.failures().isEmpty());
    }
}
