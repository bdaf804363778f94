package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.output.ResultKind;
import io.reachbench.harness.report.ComparisonTable;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.sweep.Points;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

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
            "  ycsb compare --modes simulated -p servers=128 -p wal=sync",
            "  ycsb compare --modes capped --until 3%%",
            "  ycsb compare --cluster lab",
            "  ycsb compare --modes rotation",
            "  ycsb compare --modes capped --p99 20ms"
        })
final class CompareCommand extends ExperimentCommand {
    @Option(
            names = {"-v", "--verbose"},
            order = -2,
            description = "Also print how each run was set up, its counts and its whole diagnosis.")
    boolean verbose;

    @Override
    public Integer call() {
        if (!verbose && ycsb.part == null) {
            ycsb.messages.keepBrief();
        }
        return super.call();
    }

    @Override
    boolean simulatesByDefault() {
        return true;
    }

    @Override
    List<Points.Choice> points(Settings given) {
        if (!(given.get(ExperimentSettings.VARY) + given.get(ExperimentSettings.POINTS)).isEmpty()) {
            throw new BadInputException("these properties describe several points, so use sweep instead of compare");
        }
        return Points.read(List.of(), List.of());
    }

    @Override
    Results begin(OutputFolder folder, Results planned) {
        folder.startAnew(ResultKind.RUN);
        return planned;
    }

    @Override
    void failed(Results results, Point point, RuntimeException failure) {
        throw failure;
    }

    @Override
    void print(Results results, Path folder) {
        ComparisonTable.print(ycsb.out, results.summary(Point.ONLY), Installation.machine(), verbose);
        if (ycsb.interruption.requested()) {
            ycsb.out.println("The comparison was interrupted, so it is incomplete.");
        }
    }
}
