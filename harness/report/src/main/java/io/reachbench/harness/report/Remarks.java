package io.reachbench.harness.report;

import io.reachbench.harness.results.CompactionBacklog;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Figures;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The words below the tables of {@code compare} and {@code sweep}: what the figures mean, and what to keep in mind. */
final class Remarks {
    /** The part of a capped server's rate from which write-backs explain a visible loss. */
    private static final double NOTABLE_WRITE_BACKS = 0.03;

    /** Four of the largest default memtables, which is when RocksDB starts on level 0. */
    private static final double NOTABLE_BACKLOG_BYTES = 256 << 20;

    private Remarks() {}

    /** @param points all that the table shows
     * @param verbose whether the columns are explained too, and not just the modes and marks */
    static Grid legend(List<Summary> points, boolean verbose) {
        List<Figures> figures =
                points.stream().flatMap(point -> point.figures().stream()).toList();
        List<RunRecord> runs =
                figures.stream().flatMap(each -> each.runs().stream()).toList();
        Grid grid = new Grid(2);
        Cells.MODES.stream()
                .filter(mode -> runs.stream().anyMatch(run -> run.mode() == mode))
                .forEach(mode -> grid.add(mode.toString(), meaning(mode, runs)));
        if (points.stream().anyMatch(Summary::hasNormalizedGains)) {
            grid.add("normalized", "Operations per request at the busiest server: the gain that load balance allows.");
        }
        if (points.size() > 1 && runs.stream().anyMatch(run -> run.simulation() != null)) {
            grid.add(
                    "measured",
                    "A request at the busiest server, on a real core and engine. Every simulated server is charged with it.");
        }
        if (runs.stream().anyMatch(run -> run.search() != null)) {
            grid.add("op/s", "At the highest rate found to keep the p99 within search.p99.");
        }
        int most = figures.stream().mapToInt(each -> each.runs().size()).max().orElse(0);
        if (most >= Estimate.MIN_REPEATS) {
            grid.add("[low, high]", "A 95% confidence interval for the median, from the order of the repeats.");
        } else if (most > 1 && verbose) {
            grid.add(
                    "medians",
                    "Of " + most + " repeats. A 95% confidence interval takes " + Estimate.MIN_REPEATS + ".");
        }
        if (verbose) {
            grid.add("p50, p99", "The latency that half, and 99%, of the operations stayed within.");
        }
        if (runs.stream().anyMatch(RunRecord::paced)) {
            grid.add(
                    "from due",
                    "The same from when an operation was due, not from when it was sent. With a target, quote this.");
        }
        if (verbose && runs.stream().anyMatch(RunRecord::cached)) {
            grid.add("hit ratio", "The share of requests that a cache answered without a server.");
        }
        grid.add(
                "window",
                "Operations outstanding at once. Latency includes their wait, so compare it only at equal windows.");
        points.stream()
                .flatMap(Remarks::marksShown)
                .distinct()
                .sorted()
                .forEach(mark -> grid.add(mark.words(), Cells.capitalized(mark.reason()) + "."));
        return grid;
    }

    private static Stream<RunMark> marksShown(Summary summary) {
        Stream<Gain> gains = summary.compared().stream()
                .flatMap(binding -> Stream.concat(
                        Arrays.stream(RunMode.values()).map(mode -> summary.gain(binding, mode)),
                        Stream.of(summary.normalizedGain(binding))));
        return Stream.concat(
                summary.figures().stream().flatMap(figures -> figures.marks().stream()),
                gains.filter(gain -> !gain.equals(Gain.NOT_MEASURED))
                        .flatMap(gain -> Stream.concat(gain.marks().stream(), Stream.ofNullable(gain.withheld()))));
    }

    /** @param verbose whether to add those that only explain a figure or a mark */
    static List<String> notes(Summary summary, boolean verbose) {
        List<String> notes = new ArrayList<>();
        for (Figures figures : summary.figures()) {
            if (figures.withheld().isPresent()) {
                continue;
            }
            double writeBacks = figures.median(RunRecord::cap, RunRecord.Cap::writeBacks);
            if (figures.first().mode() == RunMode.ROTATION) {
                notes.add(rotation(figures));
            } else if (verbose && writeBacks >= NOTABLE_WRITE_BACKS) {
                notes.add("Write-backs took " + Cells.percent(writeBacks)
                        + " of the rate of the busiest server of "
                        + figures.first().binding()
                        + ". The normalized gain leaves them out; see snapshot.period.");
            }
        }
        for (Figures figures : summary.figures()) {
            double backlog = figures.median(RunRecord::backlog, CompactionBacklog::compactionBytes);
            if (backlog >= NOTABLE_BACKLOG_BYTES) {
                notes.add(figures.first().binding() + " left "
                        + Cells.whole(backlog / (1 << 20))
                        + " MB of compaction undone, with "
                        + Cells.whole(figures.median(RunRecord::backlog, CompactionBacklog::level0Files))
                        + " files in level 0. A longer run may be slower.");
            }
        }
        for (String binding : summary.compared()) {
            if (verbose && summary.normalizedGain(binding).marks().contains(RunMark.FEW_OPERATIONS)) {
                notes.add(String.format(
                        Locale.ROOT,
                        "The normalized gain of %s rests on only %,d operations. It takes %,d to be steady.",
                        binding,
                        summary.normalizedOperations(binding),
                        Summary.ENOUGH_OPERATIONS));
            }
        }
        if (summary.runs().stream().anyMatch(run -> run.has(RunMark.TOO_SHORT) && run.simulation() == null)) {
            notes.add("For runs that are not too short, add -p operationcount=0 -p maxexecutiontime=10.");
        }

        summary.runs().forEach(run -> notes.addAll(run.warnings()));
        return notes.stream().distinct().toList();
    }

    private static String meaning(RunMode mode, List<RunRecord> runs) {
        List<String> rates = runs.stream()
                .filter(run -> run.mode() == RunMode.CAPPED)
                .map(run -> Cells.serverRate(run) + " op/s")
                .distinct()
                .toList();
        return switch (mode) {
            case SIMULATED -> "The same code in virtual time, as a rack with a machine for each server would run it.";
            case UNCAPPED -> "No cap. What this machine really does, with all roles sharing its cores.";
            case CAPPED ->
                "Each server held to " + (rates.size() == 1 ? rates.get(0) : "its point's rate, so compare only gains")
                        + ". Emulates a rack in which servers are the limit.";
            case ROTATION -> "Real servers, two at a time, added up to a rack. The cache's contents are held fixed.";
        };
    }

    private static String rotation(Figures figures) {
        double atFullLoad =
                figures.median(RunRecord::rotation, each -> Objects.requireNonNullElse(each.atFullLoad(), 0.0));
        double alone = figures.median(RunRecord::rotation, each -> Objects.requireNonNullElse(each.fromAlone(), 0.0));
        double atWork = figures.median(
                RunRecord::rotation,
                each -> each.rounds().isEmpty() ? 0 : each.rounds().get(0).busiestUtilization());
        return "rotation " + figures.first().binding() + ": " + Cells.whole(alone)
                + " op/s from the busiest alone, at work "
                + Cells.percent(atWork) + " of the time"
                + (atFullLoad == 0 ? "" : "; an estimated " + Cells.whole(atFullLoad) + " if it never waited");
    }
}
