package io.reachbench.harness.parts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.PointRecord;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Some of an experiment's runs, which another process makes by {@code ycsb part}. That process plans the whole
 * experiment again from the same arguments, and resumes a {@code results.json} in the part's folder. So it gets the
 * seed, and refuses to go on if its code or its files differ.
 *
 * @param points their places in the experiment's list
 * @param repeat the one to make, or {@link #ALL_REPEATS}
 */
public record ExperimentPart(Path folder, List<Integer> points, int repeat) {
    public static final String COMMAND = "part";
    public static final int ALL_REPEATS = 0;

    /** The arguments may hold a password, so they are on no command line and in no file. */
    private static final String ARGUMENTS = "REACHBENCH_ARGUMENTS";

    private static final String FINISHED = "finished";

    /** Prepares the command for parts of the experiment that has these arguments. The part's own {@link #words} follow. */
    public static ProcessBuilder command(List<String> arguments) {
        ProcessBuilder child = Installation.child(List.of(COMMAND));
        child.environment().put(ARGUMENTS, ResultsJson.tree(arguments).toString());
        return child;
    }

    /** Those that {@link #command} was given, in the process that it started. */
    public static String[] inheritedArguments() {
        try {
            return new ObjectMapper().readValue(System.getenv().getOrDefault(ARGUMENTS, ""), String[].class);
        } catch (JsonProcessingException e) {
            throw new BadInputException(
                    ARGUMENTS + " has not reached this process, which only compare and sweep can start", e);
        }
    }

    public List<String> words() {
        return List.of(
                folder.toAbsolutePath().toString(),
                points.stream().map(String::valueOf).collect(Collectors.joining(",")),
                "" + repeat);
    }

    /** Where the runs' data goes. A point on a scheduler's node must not measure the shared file system. */
    public Path dataPlace() {
        return repeat == ALL_REPEATS
                ? Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")))
                : folder.resolveSibling("");
    }

    public List<Point> pointsOf(Results results) {
        return points.stream().map(results.points()::get).toList();
    }

    /** Writes the part's {@code results.json}: before it starts with the runs that it must know of, and then with its own. */
    public void save(Results results, List<String> warnings) {
        ResultsJson.write(
                folder,
                results.toFile(
                        Installation.version(),
                        Installation.commit(),
                        List.of(),
                        Installation.machine(),
                        false,
                        warnings));
    }

    /** Says that each of its points has all its runs, or an error. */
    public void markFinished() {
        try {
            Files.createFile(folder.resolve(FINISHED));
        } catch (IOException e) {
            throw new RunFailedException("cannot write in " + folder + ": " + FileErrors.reason(e), e);
        }
    }

    /** It lists the folder, which makes an NFS client ask its server. */
    public boolean isFinished() {
        String[] names = folder.toFile().list();
        return names != null && List.of(names).contains(FINISHED);
    }

    /** Adds the runs that it made to the experiment's results, and passes on its warnings and its points' errors. */
    public void mergeInto(Results results, Consumer<String> warnings, BiConsumer<Point, RuntimeException> failed) {
        ResultsFile made = ResultsJson.read(folder.resolve(ResultsJson.FILE_NAME));
        if (!made.fingerprint().equals(results.fingerprint().digest()) || made.seed() != results.seed()) {
            throw new BadInputException(folder + " holds a part of another experiment. Choose another --out");
        }
        if (repeat == ALL_REPEATS) {
            results.runs().removeIf(run -> pointsOf(results).contains(run.point()));
        }
        made.runs().stream()
                .filter(run -> repeat == ALL_REPEATS || run.repeat() == repeat)
                .forEach(results::add);
        made.warnings().forEach(warnings);
        for (PointRecord point : made.points()) {
            if (point.error() != null) {
                failed.accept(point.point(), new RunFailedException(point.error()));
            }
        }
    }
}
