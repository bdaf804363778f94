package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.WaitLimit;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.experiment.RunningSystem;
import io.reachbench.harness.interop.BlockingClient;
import io.reachbench.harness.interop.Shell;
import io.reachbench.runtime.TopologyBinding;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "shell",
        description = "Read and write single records, from a terminal or a pipe. `help` lists the commands.",
        footer = {"", "Examples:", "  ycsb shell farreach", "  echo 'scan user 5' | ycsb shell nocache -p datadir=data"
        })
final class ShellCommand extends Subcommand {
    @Mixin
    TargetOptions options;

    @Option(names = "-table", paramLabel = "NAME", description = "The table to start with (default: the property).")
    @Nullable
    String table;

    @Override
    public Integer call() throws InterruptedException {
        if (options.workload.profile) {
            throw new BadInputException("--profile records a run, and shell makes none");
        }
        TargetOptions.Target target = options.resolve(ycsb);
        options.warnIfNothingLasts(target, ycsb.messages);
        Binding binding = target.binding();
        boolean keysUnknown = options.cluster == null && !target.settings().isSet(WorkloadSettings.RECORD_COUNT);
        Settings settings = TopologyBinding.of(binding)
                .filter(declared -> keysUnknown)
                .map(declared -> declared.forUnknownKeys(target.settings()))
                .orElse(target.settings());
        Dataset dataset = new CoreWorkload(settings);
        WaitLimit limit = new WaitLimit(settings.get(DriverSettings.GIVE_UP), ycsb.interruption::overdue);
        PrintWriter out = ycsb.out;
        ycsb.interruption.defer();
        out.println("YCSB Command Line client");
        out.println("Type \"help\" for command line help");
        out.println("Start with \"-help\" for usage info");
        try (RunningSystem system = target.runtime().start(binding, settings, dataset, ycsb.messages::warn);
                BlockingClient client = new BlockingClient(system.deployment(), 0, limit)) {
            out.println("Connected.");
            Shell shell = new Shell(client, table == null ? dataset.table() : table, out, ycsb.messages::error);
            return shell.run(System.in, ycsb.interruption::requested) ? 0 : Ycsb.FAILED;
        }
    }
}
