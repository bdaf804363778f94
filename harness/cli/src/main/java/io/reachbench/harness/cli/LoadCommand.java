package io.reachbench.harness.cli;

import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Trial;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = "Insert a workload's records. They stay in datadir for later runs.",
        footer = {
            "",
            "Examples:",
            "  ycsb load farreach -P workloads/workloada -p recordcount=100000 --fresh",
            "  ycsb load nocache -p recordcount=1e6 -p fieldcount=1 -threads 2 -s"
        })
final class LoadCommand extends PhaseCommand {
    @Option(names = "--fresh", description = "First remove the data that the binding stored in datadir.")
    boolean fresh;

    @Override
    public Integer call() {
        TargetOptions.Target target = options.resolve(ycsb);
        Trial trial = target.trial(Phase.LOAD);
        options.warnIfNothingLasts(target, ycsb.messages);
        return perform(trial, fresh);
    }
}
