package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.report.Results;
import io.reachbench.harness.report.SweepTable;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.sweep.Points;
import io.reachbench.harness.sweep.SweepResumer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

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
            "  ycsb sweep farreach --point 'label=default' --point 'label=plain udp.offload=off pin=off'"
        })
final class SweepCommand implements Callable<Integer> {
    @ParentCommand
    Ycsb ycsb;

    @Option(
            names = "--vary",
            paramLabel = "NAME=V1,V2...",
            description = "Give a property each of these values. Several make their cross; the first is the x axis.")
    List<String> varied = new ArrayList<>();

    @Option(
            names = "--point",
            paramLabel = "'NAME=VALUE...'",
            description = "Add a point with these properties. label=TEXT names it, and file=FILE is its workload.")
    List<String> listed = new ArrayList<>();

    @Option(names = "--dry-run", description = "Check every point, list them, estimate the time, and stop.")
    boolean dryRun;

    @Mixin
    WorkloadOptions workload;

    @Mixin
    ExperimentOptions options;

    @Override
    public Integer call() {
        Experiment experiment = Experiment.plan(ycsb, workload, options, this::points);
        if (dryRun) {
            experiment.results().points().forEach(point -> ycsb.out().println(point.label()));
            ycsb.out().println(experiment.sweep().outlook());
            return 0;
        }
        ycsb.interruption().defer();
        try (OutputFolder folder = experiment.folder(ycsb, workload, options)) {
            folder.resume(ycsb.messages());
            Results results = SweepResumer.resume(folder.path(), experiment.results());
            experiment.warnBeforeRunning(ycsb);
            try {
                experiment
                        .sweep()
                        .run(
                                folder.path(),
                                results,
                                () -> folder.save(ycsb, results),
                                (point, failure) -> record(results, point, failure));
            } finally {
                report(results, folder);
            }
            return results.anyFailed() ? Ycsb.FAILED : 0;
        }
    }

    private List<Points.Choice> points(Settings given) {
        List<String> axes = new ArrayList<>(Points.split(given.get(ExperimentSettings.VARY), ";"));
        axes.addAll(varied);
        List<String> points = listed.isEmpty() ? Points.split(given.get(ExperimentSettings.POINTS), ";") : listed;
        if (axes.isEmpty() && points.isEmpty()) {
            throw new BadInputException(
                    "there is nothing to vary: give --vary NAME=V1,V2..., --point, or -P workloads/experiments/NAME");
        }
        return Points.read(axes, points);
    }

    private void record(Results results, Point point, RuntimeException failure) {
        boolean explained = failure instanceof RunFailedException || failure instanceof BadInputException;
        String why = explained ? String.valueOf(failure.getMessage()) : failure.toString();
        results.fail(point, ycsb.messages().secrets().maskMessage(why));
        ycsb.messages().error(point.label() + ": " + why);
    }

    private void report(Results results, OutputFolder folder) {
        if (results.isEmpty()) {
            return;
        }
        ycsb.messages().say("");
        SweepTable.print(ycsb.out(), results);
        if (ycsb.interruption().requested()) {
            ycsb.out()
                    .println("The sweep was interrupted. To resume it, repeat the command with --out " + folder.path());
        }
        Experiment.conclude(ycsb, results, folder);
    }
}
