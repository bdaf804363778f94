package io.reachbench.harness.cli;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.harness.cluster.ClientReplay;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterShutdown;
import io.reachbench.harness.cluster.ClusterStartup;
import io.reachbench.harness.cluster.ClusterStartup.LostClients;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.StatusTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "cluster",
        description = "Start, inspect and stop a cluster whose roles are processes, on this machine or on others.",
        footer = {
            "",
            "Example:",
            "  ycsb cluster up --cluster workloads/local-cluster",
            "  ycsb run farreach --cluster workloads/local-cluster",
            "  ycsb cluster down --cluster workloads/local-cluster"
        })
final class ClusterCommand {
    @ParentCommand
    Ycsb ycsb;

    /** For the commands that cannot do without a cluster file. */
    @Command
    static final class FileOption {
        @Option(names = "--cluster", paramLabel = "FILE", required = true, description = "The cluster file.")
        Path path;

        ClusterFile read(Ycsb ycsb) {
            return ClusterFile.read(path, ycsb.catalog(), ycsb.messages::warn);
        }
    }

    @Command(name = "up", description = "Start the roles that are not running, and wait until all are ready.")
    int up(
            @Mixin FileOption cluster,
            @Option(
                            names = "--discard-clients",
                            description =
                                    "Give up the records of dead clients that are out of reach, and the writes among them.")
                    boolean discard) {
        ClusterFile file = cluster.read(ycsb);
        ycsb.interruption.defer();
        ClusterStartup.up(file, Optional.empty(), discard ? LostClients.DISCARD : LostClients.REFUSE, ycsb.messages);
        ycsb.out.println("The " + file.binding().name() + " cluster is ready. Its logs are in " + file.runDirectory());
        return 0;
    }

    @Command(name = "status", description = "Show each role's state. The exit status is 1 unless all are ready.")
    int status(@Mixin FileOption cluster) {
        ClusterStatus status = ClusterStatus.take(cluster.read(ycsb));
        StatusTable.print(ycsb.out, status);
        ycsb.out.flush();
        List<AbsentClient> absent = new ClientReplay(status.file(), ycsb.messages).ifNeeded(status);
        if (!absent.isEmpty()) {
            throw new RunFailedException(ClientReplay.explain(absent));
        }
        return status.notReadyReason().isEmpty() && status.foreign().isEmpty() ? 0 : Ycsb.FAILED;
    }

    @Command(name = "down", description = "Write any dirty slots back, and stop the processes that up started.")
    int down(
            @Mixin FileOption cluster,
            @Option(names = "--force", description = "Kill them. The next start replays what was not written back.")
                    boolean force) {
        ycsb.interruption.defer();
        int stopped = force
                ? ClusterShutdown.kill(cluster.path, ycsb.catalog())
                : ClusterShutdown.down(cluster.path, ycsb.catalog(), ycsb.messages);
        ycsb.out.println(
                stopped == 0
                        ? "Nothing that cluster up started is running."
                        : "Stopped " + stopped + (stopped == 1 ? " process." : " processes."));
        return 0;
    }
}
