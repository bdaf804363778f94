package io.reachbench.harness.results;

import io.reachbench.text.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a command has measured so far.
 *
 * @param bindings their names; gains are over the first
 * @param fingerprint of the planned runs, by which a sweep knows its own results
 * @param seed of the first repeat
 * @param runs which {@link #add} adds to
 * @param errors for each point that failed, why the rest of its runs could not be made
 */
public record Results(
        String title,
        List<String> bindings,
        List<Point> points,
        Fingerprint fingerprint,
        long seed,
        List<RunRecord> runs,
        Map<Point, String> errors) {
    /** Before the first run. */
    public Results(String title, List<String> bindings, List<Point> points, Fingerprint fingerprint, long seed) {
        this(
                title,
                bindings,
                points.stream().distinct().toList(),
                fingerprint,
                seed,
                new ArrayList<>(),
                new HashMap<>());
    }

    /** The results of {@code load} or {@code run}. */
    public static Results of(RunRecord run) {
        long seed = run.plan().seed();
        Results results = new Results("", List.of(run.binding()), List.of(run.point()), Fingerprint.NONE, seed);
        results.add(run);
        return results;
    }

    /** A copy as it was before the first run. */
    public Results withoutRuns() {
        return new Results(title, bindings, points, fingerprint, seed);
    }

    /** A copy with only the last run of each binding in each mode and at each point, in the order that they were made. */
    public Results withLatestRuns() {
        Results latest = withoutRuns();
        Set<List<Object>> seen = new HashSet<>();
        for (int i = runs.size() - 1; i >= 0; i--) {
            RunRecord run = runs.get(i);
            if (seen.add(List.of(run.point(), run.mode(), run.binding()))) {
                latest.runs.add(0, run);
            }
        }
        return latest;
    }

    /** The machine of the last run, which under a scheduler is not the command's own. */
    public MachineDescription machine(MachineDescription own) {
        return runs.isEmpty()
                ? own
                : Objects.requireNonNullElse(runs.get(runs.size() - 1).machine(), own);
    }

    /** Keeps the run as it will be when it is read back, which is with its secrets masked. */
    public void add(RunRecord run) {
        runs.add(ResultsJson.masked(run, new Secrets()));
    }

    /** Masks secrets that the runs' own properties do not name, such as a password that a binding did not declare. */
    public void mask(Secrets secrets) {
        runs.replaceAll(run -> ResultsJson.withoutQuoted(run, secrets));
    }

    /** With what is known of the command and of where it runs. */
    public ResultsFile toFile(
            String version,
            @Nullable String commit,
            List<String> command,
            MachineDescription machine,
            boolean interrupted,
            List<String> warnings) {
        List<ResultsFile.Input> inputs = new ArrayList<>();
        fingerprint.inputs().forEach((name, digest) -> inputs.add(new ResultsFile.Input(name, digest)));
        List<GainRecord> gains = new ArrayList<>();
        List<PointRecord> figures = new ArrayList<>();
        for (Point point : points) {
            Summary summary = summary(point);
            gains.addAll(GainRecord.of(point, summary));
            figures.add(PointRecord.of(point, errors.get(point), summary));
        }
        return new ResultsFile(
                ResultsFile.SCHEMA,
                version,
                commit,
                command,
                machine(machine),
                interrupted,
                warnings,
                title,
                seed,
                fingerprint.digest(),
                inputs,
                varied(),
                gains,
                figures,
                List.copyOf(runs));
    }

    public void fail(Point point, String why) {
        errors.put(point, why);
    }

    /** The names whose values tell the points apart. */
    public List<String> varied() {
        return List.copyOf(points.get(0).values().keySet());
    }

    public List<RunRecord> runsOf(Point point) {
        return runs.stream().filter(run -> run.point().equals(point)).toList();
    }

    public Summary summary(Point point) {
        return new Summary(bindings, runsOf(point), List.of());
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
