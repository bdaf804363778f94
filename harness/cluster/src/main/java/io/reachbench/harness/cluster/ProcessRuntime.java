package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunningSystem;
import io.reachbench.harness.remote.HostCheck;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteCommand;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a new cluster of processes for each trial, on a cluster file's hosts. Each cluster belongs to a scratch directory
 * on this machine, and keeps its data under that directory's name on each host.
 */
public final class ProcessRuntime implements ClusterRuntime {
    /** Every run has new processes, whose code no earlier run has warmed. */
    private static final Settings FOR_COLD_PROCESSES = Settings.empty()
            .with(HarnessSettings.CAPPED_SETTLE.name(), "10s")
            .with(HarnessSettings.CAPPED_PROBE.name(), "5s");

    private static final String DATA = "data";

    private final Catalog catalog;
    private final RunObserver observer;
    private final Settings fileSettings;
    private final Path datadir;
    private @Nullable Path logs;
    private int clusters;

    private ProcessRuntime(Settings fileSettings, Path datadir, Catalog catalog, RunObserver observer) {
        this.fileSettings = fileSettings;
        this.datadir = datadir;
        this.catalog = catalog;
        this.observer = observer;
    }

    /** This machine alone. */
    public static ProcessRuntime here(Catalog catalog, RunObserver observer) {
        return new ProcessRuntime(Settings.empty(), Path.of(DATA), catalog, observer);
    }

    /** Throws {@link BadInputException} if the file is wrong for these bindings. It contacts no host. */
    public static ProcessRuntime read(Path file, List<Binding> bindings, Catalog catalog, RunObserver observer) {
        Settings written = ClusterFile.readProperties(file, catalog);
        Path path = ClusterFile.locate(file);
        for (Binding binding : bindings) {
            if (TopologyBinding.of(binding).isEmpty()) {
                throw new BadInputException(binding.name() + " has no roles to run as a cluster");
            }
        }
        new Configuration(written, Map.of())
                .check(bindings, ClusterSettings.ALL, catalog, warning -> observer.warn(file + ": " + warning));
        new HostPlacement(written).checkHosts(observer::warn);
        List<Setting<?>> given = Catalog.declaredFor(bindings, ClusterSettings.ALL).stream()
                .filter(written::isSet)
                .toList();
        Settings settings = AbsolutePaths.beside(path, written, given).without(ClusterSettings.BINDING);
        return new ProcessRuntime(settings, path.resolveSibling(DATA), catalog, observer);
    }

    /** The cluster file's properties. */
    public Settings fileSettings() {
        return fileSettings;
    }

    @Override
    public Settings defaults() {
        return FOR_COLD_PROCESSES.with(fileSettings);
    }

    @Override
    public Settings adapt(Settings given) {
        return ClusterRuntime.super.adapt(withDataOnHosts(given));
    }

    /** The {@code datadir} of the settings is the scratch directory. */
    @Override
    public RunningSystem start(Binding binding, Settings settings, Dataset dataset, Consumer<String> warnings) {
        Path scratch = settings.get(ServerSettings.DATADIR);
        ClusterFile file = write(binding, settings, scratch);
        List<RoleProcess> processes = up(file);
        try {
            Settings own = withDataOf(scratch, settings);
            Runnable stop = () -> down(file, processes);
            return new RunningCluster(file, own, dataset, warnings, "started for this run alone", stop);
        } catch (RuntimeException e) {
            kill(file);
            throw e;
        }
    }

    /** Each cluster gets a subfolder. */
    @Override
    public void keepLogsIn(Path folder) {
        logs = folder.toAbsolutePath();
    }

    /** The settings in which each server's host has the {@code datadir} that is meant for it, and this machine has none. */
    public Settings withDataOnHosts(Settings given) {
        List<RemoteHost> hosts = serverHosts(given);
        Path base = AbsolutePaths.absolute(
                given.isSet(ServerSettings.DATADIR) ? given.get(ServerSettings.DATADIR) : datadir);
        Settings moved = hosts.isEmpty() ? given : given.without(ServerSettings.DATADIR);
        for (RemoteHost host : hosts) {
            moved = moved.with(
                    dataOf(host), host.properties().getOrDefault(ServerSettings.DATADIR.name(), base.toString()));
        }
        return moved;
    }

    /** Writes the file of the cluster of {@code scratch}, from settings that {@link #withDataOnHosts} gave. */
    public ClusterFile write(Binding binding, Settings settings, Path scratch) {
        Settings own = fileFor(binding, settings, scratch);
        if (logs != null) {
            Path folder;
            do {
                folder = logs.resolve(String.format(Locale.ROOT, "%03d-%s", ++clusters, binding.name()));
            } while (Files.exists(folder));
            // The token must stay out of the results folder.
            own = own.with(ClusterSettings.RUN_DIRECTORY.name(), folder.toString())
                    .with(ClusterSettings.TOKEN_FILE.name(), "token");
        }
        Properties properties = new Properties();
        properties.putAll(own.asMap());
        Path path = scratch.resolve("cluster");
        try (Writer out = Files.newBufferedWriter(path)) {
            properties.store(out, null);
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + path + ": " + e.getMessage(), e);
        }
        return ClusterFile.read(path, catalog, warning -> {});
    }

    @Override
    public void check(Binding binding, Settings settings, Dataset dataset) {
        binding.check(settings, dataset);
        Settings own = fileFor(binding, settings, AbsolutePaths.absolute(datadir));
        var unused = ClusterFile.from(new RemoteConfig("the cluster file", own.asMap(), ""), catalog);
    }

    /** Starts what is not running, and prints only warnings. The roles end with this process even if it is killed. */
    public List<RoleProcess> up(ClusterFile file) {
        try {
            Optional<Long> owner = Optional.of(ProcessHandle.current().pid());
            return ClusterStartup.up(file, owner, ClusterStartup.LostClients.REFUSE, observer.withoutSteps());
        } catch (BadInputException e) {
            // The user has never seen this cluster's file or token, so a complaint about those would not help.
            ClusterStatus.take(file).requirePortsFree();
            throw e;
        }
    }

    /** Stops the roles in order. Throws if one had died or does not stop cleanly, and leaves none running either way. */
    private void down(ClusterFile file, List<RoleProcess> processes) {
        try {
            processes.forEach(RoleProcess::requireAlive);
            ClusterShutdown.down(file.path(), catalog, observer.withoutSteps());
        } finally {
            kill(file);
        }
    }

    public void kill(ClusterFile file) {
        ClusterShutdown.kill(file.path(), catalog);
    }

    /** Call it once the clusters that belonged to {@code scratch} are down. */
    @Override
    public void discard(Binding binding, Settings settings, Path scratch) {
        List<RemoteHost> hosts = Files.exists(scratch.resolve("cluster")) ? serverHosts(settings) : List.of();
        Map<RemoteHost, RemoteCommand> commands = new ConcurrentHashMap<>();
        warnOnFailure(
                "the data of a run",
                () -> binding.erase(settings.with(
                        ServerSettings.DATADIR.name(), scratch.resolve(DATA).toString())));
        Logins.forEach(
                hosts.stream().filter(HostCheck::hasAnswered).toList(),
                host -> warnOnFailure(
                        dataOn(host, scratch) + " on " + host,
                        () -> commands.put(
                                host,
                                new RemoteCommand(host, List.of("host", "discard", "--", dataOn(host, scratch))))),
                () -> false);
        commands.forEach((host, command) -> {
            warnOnFailure(dataOn(host, scratch) + " on " + host, () -> command.await(() -> false));
            command.close();
        });
    }

    private void warnOnFailure(String data, Runnable removal) {
        try {
            removal.run();
        } catch (BadInputException | RunFailedException e) {
            observer.warn("Could not remove " + data + ": " + e.getMessage());
        }
    }

    private static Settings fileFor(Binding binding, Settings settings, Path scratch) {
        Settings own = AbsolutePaths.fromHere(settings, binding)
                .without(ClusterSettings.RUN_DIRECTORY)
                .without(ClusterSettings.TOKEN_FILE)
                .with(ClusterSettings.BINDING.name(), binding.name())
                .with(ServerSettings.DATADIR.name(), DATA);
        return withDataOf(scratch, own);
    }

    /** Gives each server's host the {@code datadir} of the cluster that belongs to {@code scratch}. */
    private static Settings withDataOf(Path scratch, Settings settings) {
        Settings own = settings;
        for (RemoteHost host : serverHosts(settings)) {
            own = own.with(dataOf(host), dataOn(host, scratch));
        }
        return own;
    }

    /** Hosts may share a file system, so each has a directory of its own. */
    private static String dataOn(RemoteHost host, Path scratch) {
        return host.properties().get(ServerSettings.DATADIR.name()) + "/" + scratch.getFileName() + "-"
                + host.name().replace('/', '_');
    }

    private static String dataOf(RemoteHost host) {
        return HostPlacement.propertyOf(host.name(), ServerSettings.DATADIR.name());
    }

    private static List<RemoteHost> serverHosts(Settings settings) {
        HostPlacement placement = new HostPlacement(settings);
        return Stream.of(HostPlacement.SERVERS, HostPlacement.REPLICAS)
                .flatMap(place -> placement.at(place).stream())
                .distinct()
                .toList();
    }
}
