package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.remote.HostCheck;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteCommand;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.protocol.partition.Partitioned;
import io.reachbench.runtime.cluster.Clusterable;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster file's hosts, for commands that start clusters of their own there. Each such cluster belongs to a scratch
 * directory on this machine, and keeps its data under that one's name on each host.
 */
public final class Lab {
    private static final String DATA = "data";

    private final Catalog catalog;
    private final RunObserver observer;
    private final Settings defaults;
    private final Path datadir;
    private @Nullable Path logs;
    private int clusters;

    private Lab(Settings defaults, Path datadir, Catalog catalog, RunObserver observer) {
        this.defaults = defaults;
        this.datadir = datadir;
        this.catalog = catalog;
        this.observer = observer;
    }

    /** This machine alone. */
    public static Lab here(Catalog catalog, RunObserver observer) {
        return new Lab(Settings.empty(), Path.of(DATA), catalog, observer);
    }

    /** Throws {@link BadInputException} if the file is wrong for these bindings. It asks no host. */
    public static Lab read(Path file, List<Binding> bindings, Catalog catalog, RunObserver observer) {
        Settings written = ClusterFile.readProperties(file, catalog);
        Path path = ClusterFile.locate(file);
        Lab lab = new Lab(written, path.resolveSibling(DATA), catalog, observer);
        List<Binding> hosted = bindings.stream().map(lab::hosting).toList();
        new Configuration(written, Map.of()).check(hosted, catalog, warning -> observer.warn(file + ": " + warning));
        new HostPlacement(written).checkHosts(observer::warn);
        List<Setting<?>> given = hosted.stream()
                .flatMap(binding -> Catalog.declaredFor(binding).stream())
                .filter(written::isSet)
                .toList();
        return new Lab(
                AbsolutePaths.beside(path, written, given).without(ClusterSettings.BINDING),
                lab.datadir,
                catalog,
                observer);
    }

    /** The file's properties. */
    public Settings defaults() {
        return defaults;
    }

    /** Whether the file says what to run. */
    public boolean hasWorkload() {
        return WorkloadSettings.ALL.stream().anyMatch(defaults::isSet) || TraceWorkload.isNamedIn(defaults);
    }

    /** The binding that starts a cluster here for each deployment, in the scratch directory that is its {@code datadir}. */
    public Binding hosting(Binding binding) {
        if (!(binding instanceof Clusterable)) {
            throw new BadInputException(binding.name() + " has no roles to run as a cluster");
        }
        return binding instanceof Partitioned partitioned
                ? new HostedBinding.Rotatable(this, binding, partitioned)
                : new HostedBinding(this, binding);
    }

    /** From now on, each cluster's logs are kept in a folder of their own in this one. */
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

    /** Writes the file of a cluster that belongs to {@code scratch}. Takes settings that went through {@link #withDataOnHosts}. */
    public ClusterFile write(Binding binding, Settings settings, Path scratch) {
        Settings own = describe(binding, settings, scratch);
        if (logs != null) {
            Path folder;
            do {
                folder = logs.resolve(String.format(Locale.ROOT, "%03d-%s", ++clusters, binding.name()));
            } while (Files.exists(folder));
            // The token is no part of the results.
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

    /** Throws {@link BadInputException} if no such cluster could be placed. */
    void check(Binding binding, Settings settings) {
        Path nowhere = AbsolutePaths.absolute(datadir);
        var unused = ClusterFile.from(
                new RemoteConfig(
                        "the cluster file", describe(binding, settings, nowhere).asMap(), ""),
                catalog);
    }

    /** Starts what is not running, without a word unless it is slow. The roles end with this process even if it is killed. */
    public List<RoleProcess> up(ClusterFile file) {
        try {
            return ClusterStartup.up(file, Optional.of(ProcessHandle.current().pid()), new Quiet(observer));
        } catch (BadInputException e) {
            // The user has never seen this cluster's file or token, so a complaint about those would not help.
            ClusterStatus.take(file).requirePortsFree();
            throw e;
        }
    }

    /** Stops the roles in order. Throws if one had died or does not stop cleanly, and leaves none running either way. */
    void down(ClusterFile file, List<RoleProcess> processes) {
        try {
            processes.forEach(RoleProcess::requireAlive);
            ClusterShutdown.down(file.path(), catalog, new Quiet(observer));
        } finally {
            kill(file);
        }
    }

    public void kill(ClusterFile file) {
        ClusterShutdown.kill(file.path(), catalog);
    }

    /** Removes the data of the clusters that belonged to {@code scratch}, once they are down. A failure is a warning. */
    public void discard(Binding binding, Settings settings, Path scratch) {
        List<RemoteHost> hosts = Files.exists(scratch.resolve("cluster")) ? serverHosts(settings) : List.of();
        Map<RemoteHost, RemoteCommand> errands = new ConcurrentHashMap<>();
        warnOnFailure(
                "the data of a run",
                () -> binding.erase(settings.with(
                        ServerSettings.DATADIR.name(), scratch.resolve(DATA).toString())));
        Logins.forEach(
                hosts.stream().filter(HostCheck::hasAnswered).toList(),
                host -> warnOnFailure(
                        dataOn(host, scratch) + " on " + host,
                        () -> errands.put(
                                host,
                                new RemoteCommand(host, List.of("host", "discard", "--", dataOn(host, scratch))))),
                () -> false);
        errands.forEach((host, errand) -> {
            warnOnFailure(dataOn(host, scratch) + " on " + host, () -> errand.await(() -> false));
            errand.abandon();
        });
    }

    private void warnOnFailure(String data, Runnable removal) {
        try {
            removal.run();
        } catch (BadInputException | RunFailedException e) {
            observer.warn("Could not remove " + data + ": " + e.getMessage());
        }
    }

    private static Settings describe(Binding binding, Settings settings, Path scratch) {
        Settings own = AbsolutePaths.fromHere(settings, binding)
                .without(ClusterSettings.RUN_DIRECTORY)
                .without(ClusterSettings.TOKEN_FILE)
                .with(ClusterSettings.BINDING.name(), binding.name())
                .with(ServerSettings.DATADIR.name(), DATA);
        return withDataOf(scratch, own);
    }

    /** Gives each server's host the {@code datadir} of the cluster that belongs to {@code scratch}. */
    static Settings withDataOf(Path scratch, Settings settings) {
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

    private record Quiet(RunObserver user) implements RunObserver {
        @Override
        public void step(String what) {}

        @Override
        public void progress(Progress progress) {}

        @Override
        public void warn(String sentence) {
            user.warn(sentence);
        }

        @Override
        public boolean stopRequested() {
            return user.stopRequested();
        }
    }
}
