package io.reachbench.harness.remote;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Installation;
import io.reachbench.net.meter.Cpus;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.topology.RoleKind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Which machine runs what, as a cluster file says. A file without {@code place.*} puts everything on this one. */
public final class HostPlacement {
    /** The host name that means this machine, with no launcher. */
    public static final String LOCAL = "local";

    public static final String CLIENTS = "clients";
    public static final String SERVERS = "servers";
    public static final String REPLICAS = "replicas";

    private static final int MAX_HOSTS = 512;
    private static final String LAUNCHER = "launcher";
    private static final String HOME = "home";
    private static final String JVM = "jvm";
    private static final String ADDRESS = "address";
    private static final String CORES = "cores";
    private static final List<String> PLACE_NAMES =
            List.of(CLIENTS, RoleKind.SWITCH, RoleKind.CONTROLLER, SERVERS, REPLICAS);

    /** The properties that can differ from host to host. */
    private static final List<String> OVERRIDES =
            List.of("server.cores", "rocksdb.cores", "datadir", "wal.dir", "client.dir");

    private static final List<String> ATTRIBUTES = Stream.concat(
                    OVERRIDES.stream(), Stream.of(ADDRESS, LAUNCHER, HOME, CORES, JVM))
            .toList();
    private static final String OPENSSH =
            "ssh -T -o BatchMode=yes -o ConnectTimeout=10 -o ServerAliveInterval=15 {host}";

    private static final Setting<String> PLACES = Setting.family(
            "place.", "The hosts of the clients, switch, controller, servers or replicas, as in place.servers=a,b.");
    private static final Setting<String> HOSTS =
            Setting.family("host.", "One host's " + String.join(", ", ATTRIBUTES) + ", as in host.a.cores=2-15.");

    public static final List<Setting<?>> SETTINGS = List.of(
            PLACES,
            HOSTS,
            words(LAUNCHER, OPENSSH, "What runs a command on a host. {host} stands for its name."),
            Setting.text(HOME, "", "Where ReachBench is installed on the hosts. Unset: at the same path as here."),
            words(JVM, "", "JVM options for the processes on the hosts."));

    private final Settings settings;
    private final Map<String, List<RemoteHost>> places = new TreeMap<>();

    /** Throws a {@link BadInputException} that names the property. It looks no host up. */
    public HostPlacement(Settings settings) {
        this.settings = settings;
        for (String place : settings.members(PLACES, List.of()).keySet()) {
            List<String> names = settings.get(names(place));
            if (!PLACE_NAMES.contains(place)) {
                throw new BadInputException(settings.describe(names(place)) + ": expected place. and one of "
                        + String.join(", ", PLACE_NAMES));
            } else if (names.size() > 1 && (place.equals(RoleKind.SWITCH) || place.equals(RoleKind.CONTROLLER))) {
                throw new BadInputException(settings.describe(names(place)) + ": a cluster has one " + place);
            }
            places.put(place, names.stream().map(this::host).toList());
        }
    }

    /**
     * Refuses a {@code host.*} property that is misspelt. One for a host that has no place is only warned of, since a host
     * may have been left out for a while.
     */
    public void checkHosts(Consumer<String> warnings) {
        for (String member : settings.members(HOSTS, List.of()).keySet()) {
            String described = settings.describe(Setting.text("host." + member, "", ""));
            String host = ATTRIBUTES.stream()
                    .filter(attribute -> member.endsWith("." + attribute))
                    .map(attribute -> member.substring(0, member.length() - attribute.length() - 1))
                    .findFirst()
                    .orElseThrow(() -> new BadInputException(
                            described + ": expected host.NAME. and one of " + String.join(", ", ATTRIBUTES)));
            if (all().stream().noneMatch(placed -> placed.name().equals(host))) {
                warnings.accept(described + " has no effect: no place.* property names this host.");
            }
        }
    }

    /** The hosts of {@code place.PLACE}, in the file's order and with its repeats. Empty if it is not set. */
    public List<RemoteHost> at(String place) {
        return places.getOrDefault(place, List.of());
    }

    public List<RemoteHost> all() {
        return places.values().stream().flatMap(List::stream).distinct().toList();
    }

    /** The property that gives the address at which roles on this host listen. It defaults to the host's name. */
    public static Setting<Integer> address(RemoteHost host) {
        String name = host.name().substring(host.name().indexOf('@') + 1);
        return Addresses.host(propertyOf(host.name(), ADDRESS), host.name().equals(LOCAL) ? "127.0.0.1" : name);
    }

    /** The name of one host's own property. */
    public static String propertyOf(String host, String attribute) {
        return "host." + host + "." + attribute;
    }

    private RemoteHost host(String name) {
        List<String> launcher = settings.get(words(nameOf(name, LAUNCHER), name.equals(LOCAL) ? "" : OPENSSH, ""));
        boolean ownLauncher = settings.isSet(Setting.text(propertyOf(name, LAUNCHER), "", ""));
        String home = settings.text(Setting.text(nameOf(name, HOME), "", ""));
        Map<String, String> overrides = new TreeMap<>();
        for (String property : OVERRIDES) {
            Setting<?> own = property.endsWith(CORES)
                    ? coresOf(name, property)
                    : Setting.text(propertyOf(name, property), "", "");
            if (!settings.text(own).isEmpty()) {
                var unused = settings.get(own);
                overrides.put(property, settings.text(own));
            }
        }
        boolean here = name.equals(LOCAL) && !ownLauncher;
        return new RemoteHost(
                name,
                here
                        ? List.of()
                        : launcher.stream()
                                .map(word -> word.replace("{host}", name))
                                .toList(),
                here || home.isEmpty() ? Installation.home().toString() : home.startsWith("-") ? "./" + home : home,
                settings.get(coresOf(name, CORES)),
                overrides,
                settings.get(words(nameOf(name, JVM), "", "")));
    }

    /** The host's own property if it has one, and otherwise the one for all. */
    private String nameOf(String host, String attribute) {
        String own = propertyOf(host, attribute);
        return settings.isSet(Setting.text(own, "", "")) ? own : attribute;
    }

    /** They are another machine's, so they are not checked against this one's. */
    private static Setting<List<Integer>> coresOf(String host, String attribute) {
        return Setting.of(
                propertyOf(host, attribute),
                "CPUs, as in 0-3,8",
                "",
                "",
                text -> text.isEmpty() ? List.of() : Cpus.parse(text));
    }

    private static Setting<List<String>> words(String name, String defaultText, String help) {
        return Setting.of(name, "words, with quotes around any that has a space", defaultText, help, ShellWords::split);
    }

    /** A name becomes an argument of the launcher, so it cannot look like an option or hold a shell's syntax. */
    private static Setting<List<String>> names(String place) {
        return Setting.of(
                "place." + place, "up to " + MAX_HOSTS + " host names, with commas between them", "", "", text -> {
                    List<String> names = text.isEmpty()
                            ? List.of()
                            : Stream.of(text.split(",", -1)).map(String::strip).toList();
                    if (names.size() > MAX_HOSTS
                            || !names.stream().allMatch(name -> name.matches("(\\w[\\w.-]*@)?\\w[\\w./-]{0,252}"))) {
                        throw new IllegalArgumentException(
                                "a name has letters, digits and . - _ /, after an optional USER@");
                    }
                    return names;
                });
    }
}
