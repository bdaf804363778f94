package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.report.ComparisonTable;
import io.reachbench.harness.report.Results;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.sweep.Points;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "compare",
        description = {
            "Run one workload against several bindings and print their gains.",
            "Each run gets fresh data, which is loaded first if the workload reads. Without -P, the workload is"
                    + " workloads/skewed-writes."
        },
        footer = {
            "",
            "Examples:",
            "  ycsb compare",
            "  ycsb compare -p partition=range -p insertorder=striped --repeat 3",
            "  ycsb compare -P workloads/workloadb -p fieldcount=1 -p recordcount=1e6 -p operationcount=1e6",
            "  ycsb compare raft raft:raft.read=readindex morphling -P workloads/workloadc -p window=1",
            "  ycsb compare --cluster lab",
            "  ycsb compare --modes rotation",
            "  ycsb compare --modes capped --p99 20ms"
        })
final class CompareCommand implements Callable<Integer> {
    @ParentCommand
    Ycsb ycsb;

    @Mixin
    WorkloadOptions workload;

    @Mixin
    ExperimentOptions options;

    @Override
    public Integer call() {
        Experiment experiment = Experiment.plan(ycsb, workload, options, CompareCommand::onePoint);
        Results results = experiment.results();
        ycsb.interruption().defer();
        try (OutputFolder folder = experiment.folder(ycsb, workload, options)) {
            folder.startAnew(ycsb.messages());
            experiment.warnBeforeRunning(ycsb);
            try {
                experiment.sweep().run(folder.path(), results, () -> folder.save(ycsb, results), (point, failure) -> {
                    throw failure;
                });
            } finally {
                report(results, folder);
            }
        }
        return results.anyFailed() ? Ycsb.FAILED : 0;
    }

    private static List<Points.Choice> onePoint(Settings given) {
        if (!(given.get(ExperimentSettings.VARY) + given.get(ExperimentSettings.POINTS)).isEmpty()) {
            throw new BadInputException("these properties describe several points, so use sweep instead of compare");
        }
        return Points.read(List.of(), List.of());
    }

    private void report(Results results, OutputFolder folder) {
        if (results.isEmpty()) {
            return;
        }
        ycsb.messages().say("");
        ComparisonTable.print(ycsb.out(), results.summary(Point.ONLY));
        if (ycsb.interruption().requested()) {
            ycsb.out().println("The comparison was interrupted, so it is incomplete.");
        }
        Experiment.conclude(ycsb, results, folder);
    }
}
