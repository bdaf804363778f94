package io.reachbench.harness.results;

import io.reachbench.text.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a command has measured so far, by point. */
public final class Results {
    private final String title;
    private final List<String> bindings;
    private final Fingerprint fingerprint;
    private final long seed;
    private final List<RunRecord> runs = new ArrayList<>();
    private final Map<Point, List<RunRecord>> byPoint = new LinkedHashMap<>();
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

    /** The results of {@code load} or {@code run}. */
    public static Results of(RunRecord run) {
        Results results = new Results(
                "",
                List.of(run.binding()),
                List.of(run.point()),
                Fingerprint.NONE,
                run.plan().seed());
        results.add(run);
        return results;
    }

    /** Keeps the run as it will be when it is read back, which is with its secrets masked. */
    public void add(RunRecord run) {
        keep(ResultsJson.masked(run, new Secrets()));
    }

    /** Masks secrets that the runs' own properties do not name, such as a password that a binding did not declare. */
    public void mask(Secrets secrets) {
        List<RunRecord> masked =
                runs.stream().map(run -> ResultsJson.masked(run, secrets)).toList();
        runs.clear();
        byPoint.values().forEach(List::clear);
        masked.forEach(this::keep);
    }

    private void keep(RunRecord run) {
        runs.add(run);
        byPoint.computeIfAbsent(run.point(), unused -> new ArrayList<>()).add(run);
    }

    /** With what is known of the command and of where it runs. */
    public ResultsFile toFile(
            String version,
            @Nullable String commit,
            List<String> command,
            MachineDescription machine,
            boolean interrupted,
            List<String> warnings) {
        return new ResultsFile(
                ResultsFile.SCHEMA,
                version,
                commit,
                command,
                machine,
                interrupted,
                warnings,
                title,
                seed,
                fingerprint.digest(),
                fingerprint.inputs().entrySet().stream()
                        .map(input -> new ResultsFile.Input(input.getKey(), input.getValue()))
                        .toList(),
                varied(),
                points().stream()
                        .flatMap(point -> GainRecord.of(point, summary(point)).stream())
                        .toList(),
                points().stream()
                        .map(point -> PointRecord.of(point, errors.get(point), summary(point)))
                        .toList(),
                List.copyOf(runs));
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

    public List<RunRecord> runs() {
        return Collections.unmodifiableList(runs);
    }

    public List<RunRecord> runsOf(Point point) {
        return Collections.unmodifiableList(byPoint.getOrDefault(point, List.of()));
    }

    public Summary summary(Point point) {
        return new Summary(bindings, runsOf(point), Optional.empty());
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
