package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.remote.ShellWords;
import io.reachbench.harness.report.SweepTable;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.slurm.SlurmSweep;
import io.reachbench.harness.sweep.Experiment;
import io.reachbench.harness.sweep.Points;
import io.reachbench.harness.sweep.Sweep;
import io.reachbench.harness.sweep.SweepResumer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sweep",
        description = {
            "Compare several bindings at each of several points.",
            "Results are saved after every run. The same command with the same --out resumes an interrupted sweep."
                    + " Ready experiments are in workloads/experiments/."
        },
        footer = {
            "",
            "Examples:",
            "  ycsb sweep -P workloads/experiments/scaling-range",
            "  ycsb sweep --vary servers=4,16 --vary partition=hash,range --repeat 6 --out results/layout",
            "  ycsb sweep -P workloads/experiments/skew --until 3%% --scheduler slurm --out results/skew",
            "  ycsb sweep farreach --point 'label=default' --point 'label=plain udp.offload=off pin=off'"
        })
final class SweepCommand extends ExperimentCommand {
    /** Lists an option before the inherited ones in the help. */
    private static final int FIRST = -2;

    @Option(
            names = "--vary",
            order = FIRST,
            paramLabel = "NAME=V1,V2...",
            description = "Give a property each of these values. Several make their cross; the first is the x axis.")
    List<String> varied = new ArrayList<>();

    @Option(
            names = "--point",
            order = FIRST,
            paramLabel = "'NAME=VALUE...'",
            description = "Add a point with these properties. label=TEXT names it, and file=FILE is its workload.")
    List<String> listed = new ArrayList<>();

    @Option(
            names = "--dry-run",
            order = FIRST,
            description = "Check every point, list them, estimate the time, and stop.")
    boolean dryRun;

    enum Scheduler {
        SLURM
    }

    @Option(
            names = "--scheduler",
            order = FIRST,
            paramLabel = "slurm",
            description = "Submit the points as a job array, each on a node of its own, and merge their results.")
    @Nullable
    Scheduler scheduler;

    @Option(
            names = "--sbatch",
            order = FIRST,
            paramLabel = "'OPTIONS'",
            description = "More options for sbatch, as in --sbatch='--partition=lab --time=60'.")
    String sbatch = "";

    @Override
    public Integer call() {
        if (scheduler == null && !sbatch.isEmpty()) {
            throw new BadInputException("--sbatch needs --scheduler slurm");
        }
        if (scheduler != null && (cluster != null || workload.profile)) {
            throw new BadInputException(
                    "--scheduler runs each point on one node and in a process of its own, so it goes with neither --cluster nor --profile");
        }
        if (scheduler != null) {
            requireFilesForParts("--scheduler");
        }
        if (!dryRun) {
            return super.call();
        }
        Experiment.Plan plan = plan(experiment());
        plan.results().points().forEach(point -> ycsb.out.println(point.label()));
        ycsb.out.println(plan.sweep().describePlan());
        return 0;
    }

    @Override
    void make(Experiment experiment, Sweep sweep, Path folder, Results results, Runnable save) {
        if (scheduler == null) {
            super.make(experiment, sweep, folder, results, save);
            return;
        }
        List<String> options;
        try {
            options = ShellWords.split(sbatch);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("--sbatch: " + e.getMessage(), e);
        }
        new SlurmSweep(folder, results, ycsb.messages, save, (point, failure) -> failed(results, point, failure))
                .run(sweep, ycsb.arguments(), options);
    }

    @Override
    boolean simulatesByDefault() {
        return false;
    }

    @Override
    Results begin(OutputFolder folder, Results planned) {
        folder.resume();
        return SweepResumer.resume(folder.path(), planned);
    }

    @Override
    List<Points.Choice> points(Settings given) {
        List<String> axes = new ArrayList<>(Points.split(given.get(ExperimentSettings.VARY), ";"));
        axes.addAll(varied);
        List<String> points = listed.isEmpty() ? Points.split(given.get(ExperimentSettings.POINTS), ";") : listed;
        if (axes.isEmpty() && points.isEmpty()) {
            throw new BadInputException(
                    "there is nothing to vary: give --vary NAME=V1,V2..., --point, or -P workloads/experiments/NAME");
        }
        return Points.read(axes, points);
    }

    @Override
    void failed(Results results, Point point, RuntimeException failure) {
        ycsb.messages.error(point.label() + ": " + record(results, point, failure));
    }

    @Override
    void print(Results results, Path folder) {
        SweepTable.print(ycsb.out, results, results.machine(Installation.machine()));
        if (ycsb.interruption.requested()) {
            ycsb.out.println("The sweep was interrupted. To resume it, repeat the command with --out " + folder);
        }
    }
}
