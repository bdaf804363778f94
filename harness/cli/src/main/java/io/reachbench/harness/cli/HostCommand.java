package io.reachbench.harness.cli;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.clients.RemoteClient;
import io.reachbench.harness.cluster.ClientHost;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.harness.remote.RemoteBuild;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteJson;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands that a ReachBench on another machine runs here through a launcher. */
@Command(name = "host", hidden = true)
final class HostCommand {
    @ParentCommand
    Ycsb ycsb;

    @Command(name = "describe")
    int describe() {
        ycsb.out.println(RemoteJson.line(RemoteBuild.current()));
        return 0;
    }

    @Command(name = "client")
    int client() {
        boolean made = RemoteClient.serve(
                System.in,
                ycsb.out,
                (config, settings, dataset, cpuDemand) ->
                        new ClientHost(ClusterFile.from(config, ycsb.catalog())).attach(settings, dataset, cpuDemand));
        return made ? 0 : Ycsb.FAILED;
    }

    @Command(name = "replay")
    int replay(@Parameters(paramLabel = "HOST") String host) {
        new ClientHost(ClusterFile.from(RemoteConfig.read(System.in), ycsb.catalog())).replay(host, ycsb.out::println);
        return 0;
    }

    @Command(name = "discard")
    int discard(@Parameters(paramLabel = "DIR") Path directory) {
        ScratchDirectory.remove(directory, cause -> {
            throw new RunFailedException(cause);
        });
        return 0;
    }
}
