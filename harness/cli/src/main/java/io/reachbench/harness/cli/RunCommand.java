package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Trial;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run a workload against one binding, on the records in datadir.",
        footer = {
            "",
            "Examples:",
            "  ycsb run farreach -P workloads/workloada -p recordcount=100000 -s",
            "  ycsb run farreach -P workloads/skewed-writes -target 10000 -p arrivals=poisson -p warmup=5s",
            "  ycsb run nocache -P workloads/workloadb -p engine=memory",
            "  ycsb run nocache -P workloads/workloadc -p exporter=JSONArray -p exportfile=rows.json"
        })
final class RunCommand extends PhaseCommand {
    @Option(
            names = "--load",
            description = "Load the records first, unmeasured. That is the default if the engine keeps nothing on disk,"
                    + " the workload reads, and there is no --cluster.")
    boolean load;

    @Option(names = "--no-load", description = "Do not load the records first, whatever the engine.")
    boolean noLoad;

    @Override
    public Integer call() {
        if (load && noLoad) {
            throw new BadInputException("--load does not go with --no-load");
        }
        Trial trial = options.resolve(ycsb).trial(Phase.RUN);
        boolean loadsFirst = load || (!noLoad && InitialLoad.isNeededAtEachStart(trial));
        return perform(loadsFirst ? trial.loadingFirst() : trial, false);
    }
}
