package io.reachbench.harness.cluster;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.HostCpuDemand;
import io.reachbench.server.ServerSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** This machine as a client host of a cluster whose command was given on another. */
public record ClientHost(ClusterFile file) {
    /** Gives sessions alone. The coordinator reads the roles' counters, and has already given any warnings. */
    public Deployment attach(Settings settings, Dataset dataset, HostCpuDemand cpuDemand) {
        List<Site> silent = ClusterStatus.take(file).requireNoneForeign().silent();
        if (silent.size() == file.plan().sites().size()) {
            throw new RunFailedException(
                    "it has no answer from " + ClusterStatus.name(silent) + ". Check its routes and firewall");
        }
        return file.plan().attach(withFolder(settings), dataset, file.token(), Optional.of(cpuDemand), warning -> {});
    }

    /** Replays the files that dead clients left on this machine, which the cluster file calls {@code name}. */
    public void replay(String name, Consumer<String> log) {
        for (RemoteHost host : new HostPlacement(file.settings()).all()) {
            if (host.name().equals(name)) {
                var unused =
                        file.planWith(withFolder(host.over(file.settings()))).replayClientRecords(file.token(), log);
            }
        }
    }

    /** A client's records go in the {@code datadir}, which may be a path of another machine that means nothing on this one. */
    private static Settings withFolder(Settings settings) {
        Path datadir = AbsolutePaths.absolute(settings.get(ServerSettings.DATADIR));
        boolean isHere =
                Files.isWritable(Files.exists(datadir) ? datadir : AbsolutePaths.absolute(datadir.resolve("..")));
        return isHere || settings.get(ClientSettings.DIRECTORY).isPresent()
                ? settings
                : settings.with(
                        ClientSettings.DIRECTORY.name(),
                        Path.of(System.getProperty("user.home"), ".reachbench", "clients")
                                .toString());
    }
}
