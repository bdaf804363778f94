package io.reachbench.harness.parts;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.Summary;
import io.reachbench.net.Clock;
import io.reachbench.process.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/**
 * Makes repeats until the intervals are narrow. Each has a JVM of its own, since the JIT compiler's choices and the
 * heap's layout last for a JVM's life, and repeats that shared them would agree better than two commands do.
 *
 * @param arguments of the whole command
 * @param fewest repeats to make, if the budget allows
 */
public record RepeatsUntil(Precision precision, int fewest, List<String> arguments, RunObserver observer) {
    /** How a part's process marks the lines of its standard error. Any other line is a step. */
    public static final String STATUS_LINE = "status: ";

    private static final String WARNING_LINE = "warning: ";
    private static final String ERROR_LINE = "error: ";
    private static final Duration STOP_LIMIT = Duration.ofSeconds(100);

    /** Takes what {@link Sweep#run} takes, and the points to work on. */
    public void run(
            Path place,
            List<Point> points,
            Results results,
            Runnable save,
            BiConsumer<Point, RuntimeException> failed) {
        long began = Clock.SYSTEM.nanos();
        long lastNanos = 0;
        int repeat = results.runs().stream().mapToInt(RunRecord::repeat).max().orElse(0);
        String end = "";
        while (end.isEmpty() && !observer.stopRequested()) {
            List<Point> open =
                    points.stream().filter(point -> needsMore(results, point)).toList();
            long now = Clock.SYSTEM.nanos();
            if (open.isEmpty()) {
                return;
            } else if (repeat >= ExperimentSettings.MAX_REPEATS) {
                end = ExperimentSettings.MAX_REPEATS + " repeats are the most";
            } else if (lastNanos > 0
                    && now + lastNanos - began > precision.budget().toNanos()) {
                end = "The budget of " + precision.budget().toSeconds() + " s ended after " + repeat
                        + (repeat == 1 ? " repeat" : " repeats");
            } else {
                try {
                    makeRepeat(place, open, ++repeat, results, failed);
                } finally {
                    if (!results.isEmpty()) {
                        save.run();
                    }
                }
                lastNanos = Clock.SYSTEM.nanos() - now;
            }
            if (!end.isEmpty()) {
                observer.warn(end + ", and " + shortfall(results, open) + ".");
            }
        }
    }

    /** A point with a failed run gets no more, since its figures stay withheld. */
    private boolean needsMore(Results results, Point point) {
        Summary summary = results.summary(point);
        if (results.error(point).isPresent()
                || summary.runs().stream().anyMatch(run -> run.has(RunMark.FAILED) && !run.leftOut())) {
            return false;
        }
        return summary.runs().stream().map(RunRecord::repeat).distinct().count() < fewest
                || Precision.widest(summary)
                        .filter(widest -> widest.width() > precision.width())
                        .isPresent();
    }

    private String shortfall(Results results, List<Point> open) {
        return open.stream()
                .flatMap(point -> Precision.widest(results.summary(point)).stream()
                        .map(widest -> new Precision.Interval(
                                widest.figure() + (point.equals(Point.ONLY) ? "" : " at " + point.label()),
                                widest.width())))
                .max(Comparator.comparingDouble(Precision.Interval::width))
                .filter(widest -> widest.width() > precision.width())
                .map(widest -> Double.isInfinite(widest.width())
                        ? "an interval takes " + Estimate.MIN_REPEATS
                        : String.format(
                                Locale.ROOT,
                                "the interval of %s is %.1f%% wide, not %.1f%%",
                                widest.figure(),
                                100 * widest.width(),
                                100 * precision.width()))
                .orElse(fewest + " were asked for");
    }

    private void makeRepeat(
            Path place, List<Point> points, int repeat, Results results, BiConsumer<Point, RuntimeException> failed) {
        try (ScratchDirectory folder = new ScratchDirectory(place, warning -> {})) {
            ExperimentPart part = new ExperimentPart(
                    folder.path(),
                    points.stream().map(results.points()::indexOf).toList(),
                    repeat);
            part.save(results.withLatestRuns(), List.of());
            ProcessBuilder command = ExperimentPart.command(arguments);
            command.command().addAll(part.words());
            List<String> errors = new CopyOnWriteArrayList<>();
            int status;
            try (ChildProcess child =
                    ChildProcess.start("a repeat", command, observer::step, line -> relay(line, errors))) {
                if (!child.awaitExit(Duration.ofDays(365), observer::stopRequested)) {
                    // The end of its input stops it, as it does when this process is killed.
                    child.closeInput();
                    if (!child.awaitExit(STOP_LIMIT, () -> false)) {
                        child.kill();
                    }
                }
                status = child.exitStatus();
            }
            part.mergeInto(results, observer::warn, failed);
            if (!part.isFinished() && !observer.stopRequested()) {
                throw new RunFailedException("the JVM of repeat " + repeat + " ended with status " + status
                        + errors.stream().findFirst().map(error -> ": " + error).orElse(""));
            }
        }
    }

    private void relay(String line, List<String> errors) {
        if (line.startsWith(STATUS_LINE)) {
            observer.status(line.substring(STATUS_LINE.length()));
        } else if (line.startsWith(WARNING_LINE)) {
            observer.warn(line.substring(WARNING_LINE.length()));
        } else if (line.startsWith(ERROR_LINE)) {
            errors.add(line.substring(ERROR_LINE.length()));
        } else if (line.startsWith("  ")) {
            observer.detail(line.substring(2));
        } else {
            observer.step(line);
        }
    }
}
