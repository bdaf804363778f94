package io.reachbench.harness.cli;

import io.reachbench.harness.experiment.Phase;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "run",
        description = "Run a workload against one binding, on the records in datadir.",
        footer = {
            "",
            "Examples:",
            "  ycsb run farreach -P workloads/workloada -p recordcount=100000 -s",
            "  ycsb run farreach -P workloads/skewed-writes -target 10000 -p arrivals=poisson -p warmup=5s",
            "  ycsb run nocache -P workloads/workloadc -p exporter=JSONArray -p exportfile=rows.json"
        })
final class RunCommand extends PhaseCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        return perform(Phase.RUN, false);
    }
}
