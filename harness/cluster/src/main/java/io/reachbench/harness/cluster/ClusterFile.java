package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.net.auth.Token;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.HostedRoles;
import io.reachbench.runtime.cluster.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A property file that names a binding and places its roles. Every process of a cluster works from the same one. */
public final class ClusterFile {
    private final String name;
    private final Catalog catalog;
    private final Path path;
    private final TopologyBinding binding;
    private final Settings written;
    private final Settings settings;
    private final WorkloadSource workload;
    private final RolePlacement placement;
    private final Addresses.Hosts hosts;
    private final ClusterPlan plan;
    private final SharedProperties shared;
    private final long fingerprint;
    private final TokenFile tokenFile;
    private final Consumer<String> warnings;
    private @Nullable Token token;

    private ClusterFile(String name, Path path, Settings written, Catalog catalog, Consumer<String> warnings) {
        this.name = name;
        this.catalog = catalog;
        this.path = path;
        this.written = written;
        this.warnings = warnings;
        binding = TopologyBinding.of(bindingOf(name, written, catalog))
                .orElseThrow(() -> new BadInputException(
                        written.describe(ClusterSettings.BINDING) + ": this binding has no roles to run as a cluster"));

        new Configuration(written, Map.of())
                .check(
                        List.of(binding),
                        ClusterSettings.ALL,
                        catalog,
                        warning -> warnings.accept(name + ": " + warning));
        new HostPlacement(written).checkHosts(warnings);
        settings = AbsolutePaths.beside(path, written, Catalog.declaredFor(binding, ClusterSettings.ALL));
        workload = TraceWorkload.orCore(settings, warnings);
        placement = new RolePlacement(
                settings, new ClusterPlan(binding, settings, workload, new Addresses(Settings.empty())));
        hosts = placement.addresses();
        Addresses addresses = new Addresses(settings, hosts);
        plan = new ClusterPlan(binding, settings, workload, addresses);
        addresses.requireAllUsed();
        if (isSpread() && addresses.mismatch().isPresent()) {
            throw new BadInputException(name + ": " + addresses.mismatch().orElseThrow()
                    + ". Give each role a place.*, and set host.NAME.address where a name leads to loopback");
        }
        MetricsServer.requirePorts(settings, plan.sites());
        tokenFile = new TokenFile(
                settings.get(ClusterSettings.TOKEN_FILE).orElse(runDirectory().resolve("token")));
        shared = new SharedProperties(binding);
        // Each host's copy of the file may be somewhere else.
        fingerprint = addresses.allLoopback()
                ? shared.fingerprint(settings, plan.sites(), AbsolutePaths::absolute)
                : shared.fingerprint(written, plan.sites(), Path::normalize);
    }

    /** Throws a {@link BadInputException} that names the file, the line and the cause. */
    public static ClusterFile read(Path file, Catalog catalog, Consumer<String> warnings) {
        Settings written = readProperties(file, catalog);
        return new ClusterFile(file.toString(), locate(file), written, catalog, warnings);
    }

    /** The file that another machine read, and has warned of. */
    public static ClusterFile from(RemoteConfig config, Catalog catalog) {
        ClusterFile file = new ClusterFile(
                config.path(),
                Path.of(config.path()),
                RemoteConfig.settingsOf(config.properties()),
                catalog,
                warning -> {});
        file.token = Token.of(config.token());
        return file;
    }

    /** Finds the run directory alone, so that a cluster can be stopped after its file has become invalid. */
    static Path runDirectoryOf(Path file, Catalog catalog) {
        Settings written = readProperties(file, catalog);
        Path path = locate(file);
        return runDirectory(path, AbsolutePaths.beside(path, written, List.of(ClusterSettings.RUN_DIRECTORY)));
    }

    /** Absolute, and free of links. */
    public Path path() {
        return path;
    }

    /** The arguments for another process of this cluster, which needs the same plug-ins at the same paths. */
    public List<String> withPlugins(List<String> arguments) {
        return catalog.withPlugins(arguments);
    }

    public Binding binding() {
        return binding;
    }

    /** Connects to the running cluster as a client. Closing the result leaves the roles running. */
    public Deployment attach(Settings client, Dataset dataset, Consumer<String> clientWarnings) {
        return new AttachedRuntime(this)
                .start(binding, client, dataset, clientWarnings)
                .deployment();
    }

    public Settings settings() {
        return settings;
    }

    public ClusterPlan plan() {
        return plan;
    }

    /** Runs some roles of one kind in this process, with the settings of the host that they are on. */
    public HostedRoles host(List<Site> sites, Consumer<String> log) {
        Optional<RemoteHost> host = placement.hostOf(sites.get(0));
        return host.map(here -> planWith(here.over(settings)))
                .orElse(plan)
                .host(sites, token(), fingerprint, host.map(here -> placement.demandOn(here, settings, 0)), log);
    }

    ClusterPlan planWith(Settings ofAHost) {
        return new ClusterPlan(binding, ofAHost, workload, new Addresses(settings, hosts));
    }

    /** Whether any role has a place, and so may be on another machine. */
    public boolean isSpread() {
        return !placement.hosts().isEmpty();
    }

    RolePlacement placement() {
        return placement;
    }

    /** How many processes share the roles of one kind. Replicas that shared one would fail together. */
    int processes() {
        return plan.replicas().isPresent() && !settings.isSet(ClusterSettings.PROCESSES)
                ? plan.sites().size()
                : settings.get(ClusterSettings.PROCESSES);
    }

    public Path runDirectory() {
        return runDirectory(path, settings);
    }

    /** Differs between two files or releases whose roles must not work together. */
    public long fingerprint() {
        return fingerprint;
    }

    /** Throws if its file is wrong. While that is missing it is {@link Token#NONE}, which every role refuses. */
    public synchronized Token token() {
        if (token == null) {
            token = tokenFile.read().orElse(null);
        }
        return token == null ? Token.NONE : token;
    }

    /** For whoever starts roles. It also keeps other users from the token. A {@link RemoteConfig} carries its own. */
    public synchronized void makeTokenIfMissing() {
        if (token != null) {
            return;
        }
        tokenFile.makeIfMissing();
        if (!token().isSet()) {
            throw new BadInputException("there is no token in " + tokenFile() + " (see token.file)");
        } else if (settings.get(ClusterSettings.TOKEN_FILE).isEmpty()) {
            tokenFile.requireOurs();
        }
        if (tokenFile.closeToOthers()) {
            warnings.accept("Every user of this machine could read " + tokenFile()
                    + ", and now cannot. If one may have, stop the cluster and remove the file to get a new token.");
        }
        MetricsServer.writeToken(this);
    }

    Path tokenFile() {
        return tokenFile.path();
    }

    RemoteConfig remoteConfig() {
        return new RemoteConfig(
                path.toString(), placement.withAddresses(written).asMap(), token().secret());
    }

    /** Refuses a client of another binding. */
    public void requireBinding(Binding wanted) {
        if (!wanted.name().equals(binding.name())) {
            throw new BadInputException(
                    settings.describe(ClusterSettings.BINDING) + ": this cluster does not run " + wanted.name());
        }
    }

    /** Refuses a client's settings, given over this file's, if they change what only the roles can. */
    public void requireAgreement(Settings client) {
        shared.require(client, this);
    }

    @Override
    public String toString() {
        return name;
    }

    static Settings readProperties(Path file, Catalog catalog) {
        return Configuration.read(List.of(file), List.of(), catalog).shared();
    }

    static Path locate(Path file) {
        try {
            return Installation.resolve(file).toRealPath();
        } catch (IOException e) {
            throw new BadInputException("cannot use " + file + " as a cluster file: it is not an ordinary file", e);
        }
    }

    private static Binding bindingOf(String file, Settings written, Catalog catalog) {
        if (!written.isSet(ClusterSettings.BINDING)) {
            throw new BadInputException(file + ": a cluster file needs a line such as binding=farreach");
        }
        try {
            return catalog.binding(written.get(ClusterSettings.BINDING));
        } catch (BadInputException e) {
            throw new BadInputException(written.describe(ClusterSettings.BINDING) + ": " + e.getMessage(), e);
        }
    }

    private static Path runDirectory(Path file, Settings settings) {
        return settings.get(ClusterSettings.RUN_DIRECTORY).orElse(Path.of(file + ".run"));
    }
}
