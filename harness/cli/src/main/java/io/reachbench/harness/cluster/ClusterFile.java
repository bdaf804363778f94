package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.Installation;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.cluster.ClusterPlan;
import io.reachbench.net.cluster.Clusterable;
import io.reachbench.net.cluster.Replicas;
import io.reachbench.net.partition.KeyDigest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A property file that names a binding and places its roles. Every process of a cluster reads the same one. */
public final class ClusterFile {
    static final Setting<String> BINDING = Setting.text("binding", "", "The system whose roles these are.");
    static final Setting<Optional<Path>> RUN_DIRECTORY = Setting.path(
                    "rundir", "", "Where cluster up keeps logs and its state. Unset: the cluster file's name and .run.")
            .optional();
    static final Setting<Integer> PROCESSES = Setting.integer(
            "processes",
            1,
            1,
            1024,
            "Among how many processes cluster up deals the roles of one kind. Unset, each replica has its own.");

    /** The properties that only a cluster file has. */
    public static final List<Setting<?>> SETTINGS = Stream.concat(
                    Stream.<Setting<?>>of(BINDING, RUN_DIRECTORY, PROCESSES), Addresses.SETTINGS.stream())
            .toList();

    private final Path given;
    private final Path path;
    private final Binding binding;
    private final Settings settings;
    private final ClusterPlan plan;
    private final List<Setting<?>> shared;
    private final long fingerprint;

    private ClusterFile(Path given, Catalog catalog, Consumer<String> warnings) {
        this.given = given;
        Settings written = readProperties(given, catalog);
        path = locate(given);
        binding = bindingOf(given, written, catalog);
        if (!(binding instanceof Clusterable clusterable)) {
            throw new BadInputException(written.describe(BINDING) + ": this binding has no roles to run as a cluster");
        }
        Binding attached = attached();
        new Configuration(written, Map.of())
                .check(List.of(attached), catalog, warning -> warnings.accept(given + ": " + warning));
        settings = withPathsBeside(path, written, Catalog.declaredFor(attached));
        Addresses addresses = new Addresses(settings);
        plan = clusterable.plan(settings, TraceWorkload.orCore(settings, warnings), addresses);
        addresses.requireAllUsed();
        if (!addresses.allLoopback()) {
            warnings.accept(given + " places roles off the loopback interface. They trust the sender's address in a"
                    + " packet, so use a network that you trust.");
        }
        shared = new ArrayList<>(binding.settings());
        shared.removeAll(clusterable.clientSettings());
        byte[] text = (Installation.version() + plan.sites() + sharedValues(settings)).getBytes(StandardCharsets.UTF_8);
        fingerprint = KeyDigest.high(text, text.length);
    }

    /** Throws a {@link BadInputException} that names the file, the line and the cause. */
    public static ClusterFile read(Path file, Catalog catalog, Consumer<String> warnings) {
        return new ClusterFile(file, catalog, warnings);
    }

    /** Finds the run directory alone, so that a cluster can be stopped after its file has been edited amiss. */
    static Path runDirectoryOf(Path file, Catalog catalog) {
        Settings written = readProperties(file, catalog);
        Path path = locate(file);
        return runDirectory(path, withPathsBeside(path, written, List.of(RUN_DIRECTORY)));
    }

    /** Absolute, and free of links. */
    public Path path() {
        return path;
    }

    public Binding binding() {
        return binding;
    }

    /** The binding as a client of the running cluster sees it: deploying it starts nothing. */
    public Binding attached() {
        return new AttachedBinding(this);
    }

    public Settings settings() {
        return settings;
    }

    public ClusterPlan plan() {
        return plan;
    }

    /** The plan, if its roles can stand in for each other. */
    public Optional<Replicas> replicas() {
        return Replicas.of(plan);
    }

    /** Among how many processes the roles of one kind are dealt. Replicas that shared one would fail together. */
    int processes() {
        return replicas().isPresent() && !settings.isSet(PROCESSES)
                ? plan.sites().size()
                : settings.get(PROCESSES);
    }

    public Path runDirectory() {
        return runDirectory(path, settings);
    }

    /** Differs between two files or releases whose roles must not work together. */
    public long fingerprint() {
        return fingerprint;
    }

    /** Refuses a client of another binding. */
    public void requireBinding(Binding wanted) {
        if (!wanted.name().equals(binding.name())) {
            throw new BadInputException(settings.describe(BINDING) + ": this cluster does not run " + wanted.name());
        }
    }

    /** Refuses a client's settings, given over this file's, if they change what only the roles can. */
    public void requireAgreement(Settings client) {
        Map<String, Object> ours = sharedValues(settings);
        sharedValues(client).forEach((name, value) -> {
            if (!value.equals(ours.get(name))) {
                Setting<?> setting = fixedForClients()
                        .filter(declared -> declared.name().equals(name))
                        .findFirst()
                        .orElseGet(() -> Setting.text(name, "", ""));
                throw new BadInputException(client.describe(setting) + " contradicts the cluster, which has "
                        + (settings.isSet(setting) ? settings.describe(setting) : "the default")
                        + ". Change " + given + " and start the cluster again");
            }
        });
    }

    @Override
    public String toString() {
        return given.toString();
    }

    private Stream<Setting<?>> fixedForClients() {
        return Stream.concat(shared.stream(), Addresses.SETTINGS.stream());
    }

    /** As they are understood, so that {@code 1e4} equals {@code 10000}. */
    private Map<String, Object> sharedValues(Settings of) {
        Map<String, Object> values = new TreeMap<>();
        of.asMap().forEach((name, text) -> {
            if (fixedForClients().anyMatch(setting -> setting.declares(name))) {
                values.put(name, text);
            }
        });
        fixedForClients().filter(setting -> !setting.name().endsWith("*")).forEach(setting -> {
            Object value = of.get(setting);
            values.put(
                    setting.name(),
                    pathIn(value).<Object>map(ClusterFile::absolute).orElse(value));
        });
        values.put(BINDING.name(), of.get(BINDING).toLowerCase(Locale.ROOT));
        return values;
    }

    private static Settings readProperties(Path file, Catalog catalog) {
        return Configuration.read(List.of(file), List.of(), catalog).shared();
    }

    private static Path locate(Path file) {
        try {
            return Installation.resolve(file).toRealPath();
        } catch (IOException e) {
            throw new BadInputException("cannot use " + file + " as a cluster file: it is not an ordinary file", e);
        }
    }

    private static Binding bindingOf(Path file, Settings written, Catalog catalog) {
        if (!written.isSet(BINDING)) {
            throw new BadInputException(file + ": a cluster file needs a line such as binding=farreach");
        }
        try {
            return catalog.binding(written.get(BINDING));
        } catch (BadInputException e) {
            throw new BadInputException(written.describe(BINDING) + ": " + e.getMessage(), e);
        }
    }

    /** Roles are started from any directory, so every path, a default's too, is taken from the file's. */
    private static Settings withPathsBeside(Path file, Settings written, List<Setting<?>> declared) {
        Settings resolved = written;
        for (Setting<?> setting : declared) {
            Optional<Path> path = pathIn(written.get(setting));
            if (path.isPresent()) {
                String described = written.describe(setting);
                int originEnd = described.lastIndexOf(": " + setting.name() + "=" + written.text(setting));
                resolved = resolved.with(
                        setting.name(),
                        absolute(file.resolveSibling(path.get())).toString(),
                        described.substring(0, Math.max(0, originEnd)));
            }
        }
        return resolved;
    }

    private static Path runDirectory(Path file, Settings settings) {
        return settings.get(RUN_DIRECTORY).orElse(Path.of(file + ".run"));
    }

    /** The path that a property's value is or holds, if any. */
    public static Optional<Path> pathIn(Object value) {
        Optional<?> present = value instanceof Optional<?> optional ? optional : Optional.of(value);
        return present.filter(Path.class::isInstance).map(Path.class::cast);
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
