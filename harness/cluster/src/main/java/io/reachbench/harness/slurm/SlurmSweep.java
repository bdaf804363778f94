package io.reachbench.harness.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.Directories;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.parts.ExperimentPart;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.sweep.Sweep;
import io.reachbench.net.Clock;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Submits a task for each point, waits, and merges what each has made. A point is made whole or made again, so that
 * all its bindings are measured on one node. The folder {@code slurm} holds the script, each task's log and results,
 * and the name of an array that has not been collected, by which a later command takes it up.
 */
public final class SlurmSweep {
    private static final String NAME_PREFIX = "reachbench-";
    private static final String SCRIPT_START =
            "#!/bin/sh\n# Makes the point of a ReachBench sweep that has this task's number.\n";
    private static final long LONGEST_PAUSE_MILLIS = 30_000;
    private static final long TICK_MILLIS = 100;

    /** For which the controller may be out of reach, as during its restart. */
    private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(10);

    /** A little longer than NFS may show an old listing. */
    private static final Duration VISIBLE_LIMIT = Duration.ofSeconds(70);

    private final Path folder;
    private final Path nameFile;
    private final Results results;
    private final RunObserver observer;
    private final Runnable save;
    private final BiConsumer<Point, RuntimeException> failed;
    private final Map<Integer, Long> completedAt = new HashMap<>();

    /** Takes what {@link Sweep#run} takes. */
    public SlurmSweep(
            Path out,
            Results results,
            RunObserver observer,
            Runnable save,
            BiConsumer<Point, RuntimeException> failed) {
        folder = out.toAbsolutePath().resolve("slurm");
        nameFile = folder.resolve("submitted");
        this.results = results;
        this.observer = observer;
        this.save = save;
        this.failed = failed;
    }

    /**
     * @param arguments of the whole command
     * @param options for {@code sbatch}
     */
    public void run(Sweep sweep, List<String> arguments, List<String> options) {
        List<Integer> tasks = IntStream.range(0, results.points().size())
                .filter(task -> !sweep.only(List.of(results.points().get(task))).isComplete(results))
                .boxed()
                .toList();
        try {
            if (Files.exists(nameFile)) {
                JobArray array = new JobArray(Files.readString(nameFile).strip());
                if (!array.name().matches(NAME_PREFIX + "[\\w-]+")) {
                    throw notOurs(nameFile);
                }
                observer.step("Taking up the job array " + array.name() + ", which an earlier command submitted.");
                collect(array, tasks);
            } else if (!tasks.isEmpty()) {
                collect(submit(tasks, sweep.usesExternalStore(), arguments, options), tasks);
            } else {
                observer.step("Every point was made earlier.");
                save.run();
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot use " + folder + ": " + FileErrors.reason(e), e);
        }
    }

    private JobArray submit(List<Integer> tasks, boolean sharesAStore, List<String> arguments, List<String> options)
            throws IOException {
        Path script = folder.resolve("job.sh");
        if (Files.exists(folder)
                && !(Files.isRegularFile(script)
                        && new String(Files.readAllBytes(script), UTF_8).startsWith(SCRIPT_START))) {
            throw notOurs(folder);
        }
        ProcessBuilder command = ExperimentPart.command(arguments);
        String own = ShellWords.quote(folder + "/") + "\"$SLURM_ARRAY_TASK_ID\"";
        Files.createDirectories(folder);
        Files.writeString(
                script,
                SCRIPT_START + "exec "
                        + command.command().stream().map(ShellWords::quote).collect(Collectors.joining(" ")) + " " + own
                        + " \"$SLURM_ARRAY_TASK_ID\" " + ExperimentPart.ALL_REPEATS + " >>" + own + ".log 2>&1\n");
        for (int task : tasks) {
            Directories.deleteTree(part(task).folder());
            Files.createDirectory(part(task).folder());
            part(task).save(results.withoutRuns(), List.of());
        }
        JobArray array = new JobArray(NAME_PREFIX + UUID.randomUUID().toString().substring(0, 13));
        Files.writeString(nameFile, array.name() + "\n");
        String id;
        try {
            id = array.submit(script, tasks, sharesAStore, options, command.environment());
        } catch (RunFailedException e) {
            // A busy controller may take the job and yet let sbatch time out.
            try {
                array.cancel();
            } catch (RunFailedException also) {
                e.addSuppressed(also);
            }
            Files.delete(nameFile);
            throw e;
        }
        // A later command needs the seed.
        save.run();
        observer.step("Submitted " + tasks.size() + (tasks.size() == 1 ? " point" : " points") + " as job array " + id
                + (sharesAStore ? ", one at a time, since they may share a store" : "") + ". Their logs are in "
                + folder);
        return array;
    }

    private void collect(JobArray array, List<Integer> tasks) throws IOException {
        Set<Integer> left = new TreeSet<>(tasks);
        long answeredAt = Clock.SYSTEM.nanos();
        String shown = "";
        for (long pause = 5 * TICK_MILLIS; !left.isEmpty(); pause = Math.min(LONGEST_PAUSE_MILLIS, pause + pause / 5)) {
            for (long slept = 0; slept < pause && !observer.stopRequested(); slept += TICK_MILLIS) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
            }
            if (observer.stopRequested()) {
                array.cancel();
                left.stream()
                        .map(this::part)
                        .filter(ExperimentPart::isFinished)
                        .forEach(part -> part.mergeInto(results, observer::warn, failed));
                save.run();
                break;
            }
            Map<Integer, String> states;
            try {
                states = array.states();
                answeredAt = Clock.SYSTEM.nanos();
            } catch (RunFailedException e) {
                if (Clock.SYSTEM.nanos() - answeredAt > OUTAGE_LIMIT.toNanos()) {
                    throw new RunFailedException(
                            e.getMessage()
                                    + ". The jobs may still run: repeat the command, with its --out, to collect them",
                            e);
                }
                observer.detail(String.valueOf(e.getMessage()));
                continue;
            }
            if (left.removeIf(task -> collected(task, states.get(task)))) {
                save.run();
            }
            long running = left.stream()
                    .filter(task -> !"PENDING".equals(states.get(task)))
                    .count();
            String progress = (tasks.size() - left.size()) + " of " + tasks.size() + " points have ended, " + running
                    + " running, " + (left.size() - running) + " pending";
            if (!progress.equals(shown)) {
                observer.step(progress);
                shown = progress;
            }
        }
        Files.delete(nameFile);
    }

    /** Returns false while the task may still save something. */
    private boolean collected(int task, @Nullable String state) {
        if (state != null && !JobArray.hasEnded(state)) {
            return false;
        }
        ExperimentPart part = part(task);
        if (part.isFinished()) {
            part.mergeInto(results, observer::warn, failed);
            return true;
        }
        long now = Clock.SYSTEM.nanos();
        if ("COMPLETED".equals(state)
                && now - completedAt.computeIfAbsent(task, first -> now) < VISIBLE_LIMIT.toNanos()) {
            return false;
        }
        Path log = folder.resolve(task + ".log");
        failed.accept(
                results.points().get(task),
                new RunFailedException("its job ended" + (state == null ? "" : " as " + state)
                        + " before the point was finished, and a resume makes it again. "
                        + (Files.exists(log)
                                ? "See " + log
                                : "It left no log: it never started, or its node cannot write in " + folder)));
        return true;
    }

    private ExperimentPart part(int task) {
        return new ExperimentPart(folder.resolve("" + task), List.of(task), ExperimentPart.ALL_REPEATS);
    }

    private static BadInputException notOurs(Path path) {
        return new BadInputException(
                path + " is not ReachBench's, so it will not be replaced. Move it, or choose another --out");
    }
}
