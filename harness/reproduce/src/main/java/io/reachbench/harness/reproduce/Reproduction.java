package io.reachbench.harness.reproduce;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.files.AtomicFiles;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.config.PropertyFile;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.output.ResultKind;
import io.reachbench.harness.report.page.ReportPage;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.sweep.ComparedBinding;
import io.reachbench.harness.sweep.Experiment;
import io.reachbench.harness.sweep.Modes;
import io.reachbench.harness.sweep.Points;
import io.reachbench.harness.sweep.SimulatedRuns;
import io.reachbench.harness.sweep.SweepResumer;
import io.reachbench.text.FileErrors;
import io.reachbench.text.Secrets;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/** Runs each {@link PaperExperiment} as a sweep in a folder of its own, and keeps {@code reproduction.json} and its page up to date. */
public final class Reproduction {
    private static final Path COMMON_PROPERTIES = Path.of("workloads/farreach-paper");

    private final ReproductionSize size;
    private final OutputFolder out;
    private final Catalog catalog;
    private final TrialRuntime runtime;
    private final BiConsumer<OutputFolder, Results> save;
    private final RunObserver observer;
    private final Map<PaperExperiment, List<RunRecord>> runs = new EnumMap<>(PaperExperiment.class);
    private final OurFigures ours = new OurFigures(runs);
    private final List<String> failures = new ArrayList<>();

    /** @param save writes a sweep's results into its folder */
    public Reproduction(
            ReproductionSize size,
            OutputFolder out,
            Catalog catalog,
            TrialRuntime runtime,
            BiConsumer<OutputFolder, Results> save,
            RunObserver observer) {
        this.size = size;
        this.out = out;
        this.catalog = catalog;
        this.runtime = runtime;
        this.save = save;
        this.observer = observer;
    }

    /** Makes the runs that the folder lacks, until they are done or the user stops them. */
    public ReproductionFile run() {
        // A start that was killed may have left gigabytes.
        ScratchDirectory.removeAbandoned(out.path(), observer::warn, abandoned -> {});
        long free = out.path().toFile().getUsableSpace();
        if (free < size.diskBytes()) {
            throw new BadInputException(String.format(
                    Locale.ROOT,
                    "%s has %.1f GB free, and the reproduction needs %d GB. Choose another --out",
                    out.path(),
                    (double) free / (1 << 30),
                    size.diskBytes() >> 30));
        }
        out.requireOurs(ResultKind.REPRODUCTION);
        if (!hasCalibratedLatencies()) {
            // In this order, so that no latencies outlast their calibration.
            setAside(PaperExperiment.LATENCY);
            setAside(PaperExperiment.WORKLOAD_A);
        }
        try (SimulatedRuns simulated = new SimulatedRuns(out.path(), observer)) {
            for (PaperExperiment experiment : PaperExperiment.values()) {
                if (!observer.stopRequested()) {
                    observer.step("Experiment " + (experiment.ordinal() + 1) + " of " + PaperExperiment.values().length
                            + ": " + experiment.id());
                    run(experiment, simulated);
                    write(false);
                }
            }
        }
        return write(!observer.stopRequested() && failures.isEmpty());
    }

    /** A sentence for each run that failed. */
    public List<String> failures() {
        return List.copyOf(failures);
    }

    /** The latencies' loads are parts of the calibration's throughput, so both must rest on one measurement of the servers. */
    private boolean hasCalibratedLatencies() {
        for (PaperExperiment experiment : List.of(PaperExperiment.WORKLOAD_A, PaperExperiment.LATENCY)) {
            Experiment.Plan plan = plan(experiment);
            Results saved = SweepResumer.resume(folderOf(experiment), plan.results());
            runs.put(experiment, saved.runs());
            if (!plan.sweep().isComplete(saved) || ours.scale().isEmpty()) {
                runs.clear();
                return false;
            }
        }
        return true;
    }

    private void setAside(PaperExperiment experiment) {
        try {
            if (Files.exists(folderOf(experiment))) {
                new EarlierFiles(observer::step).keep(out.path(), folderOf(experiment));
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot move " + folderOf(experiment) + " aside: " + FileErrors.reason(e), e);
        }
    }

    private void run(PaperExperiment experiment, SimulatedRuns simulated) {
        Experiment.Plan plan = plan(experiment);
        try (OutputFolder folder = OutputFolder.open(folderOf(experiment), note -> {})) {
            folder.resume();
            Results results = SweepResumer.resume(folder.path(), plan.results());
            if (!plan.sweep().isComplete(results)) {
                plan.sweep()
                        .run(
                                out.path(),
                                simulated,
                                results,
                                () -> save.accept(folder, results),
                                (point, failure) -> results.fail(
                                        point, Objects.requireNonNullElse(failure.getMessage(), failure.toString())));
            }
            results.errors().forEach((point, why) -> failures.add(experiment.id() + " " + point.label() + ": " + why));
            results.runs()
                    .forEach(run -> run.failures()
                            .forEach(why -> failures.add(
                                    experiment.id() + " " + run.point().label() + " " + run.binding() + ": " + why)));
            runs.put(experiment, results.runs());
        }
    }

    private Experiment.Plan plan(PaperExperiment experiment) {
        Settings common = PropertyFile.readAll(List.of(Installation.home().resolve(COMMON_PROPERTIES)))
                .with(size.overrides())
                .with(ExperimentSettings.TITLE.name(), "FarReach's experiments: " + experiment.id());
        List<String> points = experiment.points(
                size,
                common.get(WorkloadSettings.OPERATION_COUNT),
                () -> ours.scale()
                        .orElseThrow(() ->
                                new RunFailedException("the calibration failed: " + String.join("; ", failures))));
        List<ComparedBinding> compared = experiment.bindings().stream()
                .map(name -> ComparedBinding.of(catalog.binding(name), runtime, name))
                .toList();
        return new Experiment(
                        runtime,
                        compared,
                        new Modes(Set.of(RunMode.SIMULATED), 1, false, false),
                        true,
                        Points.read(List.of(), points),
                        new Configuration(common, Map.of()),
                        List.of(),
                        true)
                .plan(catalog, List.of(), new Secrets(), observer.withoutWarnings());
    }

    private Path folderOf(PaperExperiment experiment) {
        return out.path().resolve(experiment.id());
    }

    private ReproductionFile write(boolean complete) {
        ReproductionFile file = ReproductionFile.of(ours, PaperFigures.bundled(), size, complete);
        JsonNode json = ResultsJson.tree(file);
        Path target = out.path().resolve(ReproductionFile.NAME);
        try {
            StringWriter page = new StringWriter();
            ReportPage.writeReproduction(json, page);
            replace(target, json.toPrettyString() + "\n");
            replace(out.path().resolve("report.html"), page.toString());
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + target + " or its report: " + FileErrors.reason(e), e);
        }
        return file;
    }

    private static void replace(Path file, String text) throws IOException {
        AtomicFiles.rename(Files.writeString(AtomicFiles.draftOf(file), text), file);
    }
}
