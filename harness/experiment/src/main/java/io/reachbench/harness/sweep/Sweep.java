package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.MachineSpeed;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunRecordBuilder;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.Fingerprint;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.net.Clock;
import io.reachbench.text.Secrets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the runs of several comparisons. Every run is made once before any is made again, and within a mode the
 * bindings take turns, so that a machine that drifts favours no point and no binding.
 */
public final class Sweep {
    private final List<Comparison> comparisons;
    private final Modes modes;
    private final boolean loadsExternal;
    private final RunObserver observer;
    private final List<Job> jobs;
    private final Map<String, String> inputs;

    private final Map<Point, Long> rates = new HashMap<>();

    /**
     * @param loadsExternal whether stores that keep their own data are loaded
     * @param code what {@link InputDigests#ofCode} gives
     */
    Sweep(
            List<Comparison> comparisons,
            Modes modes,
            boolean loadsExternal,
            Map<String, String> code,
            RunObserver observer) {
        this.comparisons = comparisons;
        this.modes = modes;
        this.loadsExternal = loadsExternal;
        this.observer = observer;
        jobs = new ArrayList<>();
        for (int repeat = 1; repeat <= modes.repeatsOf(RunMode.SIMULATED); repeat++) {
            for (Comparison comparison : comparisons) {
                for (Comparison.Entry entry : comparison.entries) {
                    if (repeat <= modes.repeatsOf(entry.mode())) {
                        jobs.add(new Job(comparison, entry, repeat));
                    }
                }
            }
        }
        // Simulations run the same code with other classes, after which the JIT compiler would make real runs slower.
        jobs.sort(Comparator.comparing(job -> job.mode() == RunMode.SIMULATED));
        inputs = new TreeMap<>(code);
        for (Job job : jobs) {
            job.entry()
                    .files()
                    .forEach(file -> inputs.computeIfAbsent(file.toString(), unused -> InputDigests.of(file)));
        }
    }

    private Sweep(Sweep whole, List<Job> jobs) {
        comparisons = whole.comparisons;
        modes = whole.modes;
        loadsExternal = whole.loadsExternal;
        observer = whole.observer;
        inputs = whole.inputs;
        this.jobs = jobs;
    }

    /** The runs of these points alone. */
    public Sweep only(List<Point> points) {
        return new Sweep(
                this, jobs.stream().filter(job -> points.contains(job.point())).toList());
    }

    /** One repeat, of any number. Every second one takes the bindings backwards, since the first in a new JVM has the coldest. */
    public Sweep onlyRepeat(int repeat) {
        List<Job> first = jobs.stream().filter(job -> job.repeat() == 1).toList();
        List<Job> chosen = new ArrayList<>();
        int turnStart = 0;
        for (Job job : first) {
            Job last = chosen.isEmpty() ? job : chosen.get(chosen.size() - 1);
            if (last.mode() != job.mode() || !last.point().equals(job.point())) {
                turnStart = chosen.size();
            }
            boolean backwards = repeat % 2 == 0 && job.mode() != RunMode.SIMULATED;
            chosen.add(backwards ? turnStart : chosen.size(), new Job(job.comparison(), job.entry(), repeat));
        }
        return new Sweep(this, chosen);
    }

    /** Whether any run uses a store that keeps its own data, which two runs at once might share. */
    public boolean usesExternalStore() {
        return jobs.stream()
                .anyMatch(job -> InitialLoad.keepsOwnData(job.entry().trial().binding()));
    }

    /** Differs between two sweeps if any run's properties do, or the files that it reads, or the code. */
    Fingerprint fingerprint() {
        StringBuilder all = new StringBuilder()
                .append(modes.openEnded() ? "until" : modes.repeats())
                .append(inputs);
        for (Comparison comparison : comparisons) {
            all.append(comparison.point.label()).append(comparison.givenRate);
            for (Comparison.Entry entry : comparison.entries) {
                Trial trial = entry.trial();
                all.append(entry.mode()).append(entry.name()).append(trial.extent());
                // A password could be guessed from its digest.
                all.append(Secrets.maskValues(trial.settings().asMap()));
            }
        }
        return new Fingerprint(InputDigests.of(all), inputs);
    }

    /** How many runs there are, and how long they may take. */
    public String describePlan() {
        return describeRuns(jobs.size(), new TimeEstimate(jobs).timeFor(jobs));
    }

    /**
     * Makes the runs that {@code results} lacks and adds them to it, until they are done or the user stops them.
     *
     * @param place where to keep the data, unless {@code datadir} is set
     * @param save is called after each run, so that a later failure loses none
     * @param failed takes what kept a point's run from being made. If it returns, the other points go on
     */
    public void run(
            Path place,
            SimulatedRuns simulated,
            Results results,
            Runnable save,
            BiConsumer<Point, RuntimeException> failed) {

        for (RunRecord run : results.runs()) {
            if (run.mode() == RunMode.CAPPED && run.cap() != null) {
                rates.put(run.point(), run.cap().rate());
            }
        }
        try (Datasets datasets = new Datasets(place, loadsExternal, observer)) {
            datasets.removeAbandoned(
                    jobs.stream().map(job -> job.entry().trial()).toList());
            // A gain's two runs must rest on one measurement of the servers.
            jobs.stream()
                    .filter(job -> job.mode() == RunMode.SIMULATED && !isMade(job, results))
                    .toList()
                    .forEach(job -> job.simulatedTogether()
                            .forEach(other -> results.runs().removeIf(other::made)));
            Deque<Job> left = jobs.stream()
                    .filter(job -> !isMade(job, results))
                    .collect(Collectors.toCollection(ArrayDeque::new));
            results.runs().forEach(run -> entryOf(run).ifPresent(entry -> datasets.noteEarlierRun(entry.trial())));
            JobRunner runner = new JobRunner(datasets, simulated, observer);
            results.runs().forEach(runner::noteEarlierRun);
            TimeEstimate estimate = new TimeEstimate(left);
            if (!modes.openEnded()) {
                observer.step(describeRuns(left.size(), estimate.timeFor(left))
                        + (left.size() < jobs.size() ? " " + (jobs.size() - left.size()) + " were made earlier." : ""));
            }
            while (!left.isEmpty() && !observer.stopRequested()) {
                int number = jobs.size() - left.size() + 1;
                String progress = modes.openEnded()
                        ? "[repeat " + left.element().repeat() + ", " + number + "/" + jobs.size() + "] "
                        : "[" + number + "/" + jobs.size() + ", " + estimate.timeFor(left) + " left] ";
                Job job = left.remove();
                long began = Clock.SYSTEM.nanos();
                try {
                    make(job, progress, runner, results);
                    estimate.took(job, Clock.SYSTEM.nanos() - began);
                } catch (RuntimeException e) {
                    if (job.mode() == RunMode.SIMULATED
                            && modes.addsSimulated()
                            && (e instanceof BadInputException || e instanceof RunFailedException)) {
                        // The runs that the user asked for have all been made.
                        observer.warn("The simulated runs were given up: " + e.getMessage());
                    } else {
                        failed.accept(job.point(), e);
                    }
                    left.removeIf(other -> other.point().equals(job.point()));
                }
                save.run();
                datasets.retain(left.stream()
                        .filter(other -> other.mode() != RunMode.SIMULATED)
                        .map(other -> other.entry().data())
                        .collect(Collectors.toSet()));
            }
        }
    }

    /** Whether {@code results} lacks no run. */
    public boolean isComplete(Results results) {
        return jobs.stream().allMatch(job -> isMade(job, results));
    }

    private Optional<Comparison.Entry> entryOf(RunRecord run) {
        return comparisons.stream()
                .filter(comparison -> comparison.point.equals(run.point()))
                .flatMap(comparison -> comparison.entries.stream())
                .filter(entry -> entry.mode() == run.mode() && entry.name().equals(run.binding()))
                .findFirst();
    }

    private static boolean isMade(Job job, Results results) {
        return results.runs().stream().anyMatch(job::made);
    }

    private void make(Job job, String progress, JobRunner runner, Results results) {
        requireSameInputs(job);
        Comparison comparison = job.comparison();
        if (job.mode() == RunMode.UNCAPPED) {
            runner.searchWindows(comparison, results.seed());
        }
        if (job.mode() != RunMode.SIMULATED && comparison.needsRate() && !rates.containsKey(job.point())) {
            rates.put(job.point(), runner.probe(comparison.probes, results.seed()));
        }

        int repeats = modes.repeatsOf(job.mode());
        long rate = comparison.givenRate > 0 ? comparison.givenRate : rates.getOrDefault(job.point(), 0L);
        String label = progress
                + (job.point().label() + " " + job.binding()).strip() + ": " + job.mode()
                + (job.mode() == RunMode.CAPPED ? String.format(Locale.ROOT, " at %,d op/s a server", rate) : "")
                + (repeats == 1 || modes.openEnded() ? "" : ", " + job.repeat() + " of " + repeats);
        double speedBefore = job.followsMachine() ? MachineSpeed.measure() : 0;
        Optional<RunRecordBuilder> made = runner.run(job, results.seed(), rate, label);
        if (job.followsMachine()) {
            made.ifPresent(run -> run.fact(
                    RunRecord.MACHINE_SPEED,
                    String.format(Locale.ROOT, "%.1f", (speedBefore + MachineSpeed.measure()) / 2)));
        }
        Optional.ofNullable(System.getenv("SLURMD_NODENAME"))
                .ifPresent(node -> made.ifPresent(run -> run.fact("node", node)));
        requireSameInputs(job);
        made.map(run -> run.build(job.binding(), job.point(), job.repeat())).ifPresent(run -> {
            // Those of a search's chosen step and of a rotation's total have not been shown yet.
            run.warnings().forEach(observer::warn);
            results.add(run);
        });
    }

    /** Each run reads its files anew, so an edit while the sweep is under way would mix two experiments. */
    private void requireSameInputs(Job job) {
        List<Path> files = InputDigests.namedBy(job.entry().trial());
        for (Path file : Stream.concat(job.entry().files().stream(), files.stream())
                .distinct()
                .toList()) {
            if (!files.contains(file) || !InputDigests.of(file).equals(inputs.get(file.toString()))) {
                throw new RunFailedException(
                        file
                                + " changed after the first run was planned, so later runs could not be compared with earlier ones");
            }
        }
    }

    private static String describeRuns(int runs, String time) {
        return String.format(Locale.ROOT, "%,d %s to make, in %s.", runs, runs == 1 ? "run" : "runs", time);
    }
}
