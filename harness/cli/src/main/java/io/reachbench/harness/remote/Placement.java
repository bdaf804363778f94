package io.reachbench.harness.remote;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Installation;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.udp.Cpus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which machine runs what, as a cluster file says. A file without {@code place.*} puts everything on this one. */
public final class Placement {
    /** The host name that means this machine, with no launcher. */
    public static final String LOCAL = "local";

    public static final String CLIENTS = "clients";

    private static final int MAX_HOSTS = 512;
    private static final String LAUNCHER = "launcher";
    private static final String HOME = "home";
    private static final String JVM = "jvm";
    private static final String ADDRESS = "address";
    private static final String CORES = "cores";
    private static final String DATADIR = "datadir";
    private static final List<String> ATTRIBUTES = List.of(ADDRESS, LAUNCHER, HOME, CORES, DATADIR, JVM);
    private static final String OPENSSH =
            "ssh -T -o BatchMode=yes -o ConnectTimeout=10 -o ServerAliveInterval=5 {host}";

    private static final Setting<String> PLACES = Setting.family(
            "place.", "The hosts of one kind of role, as in place.servers=a,b. Also switch, controller and clients.");
    private static final Setting<String> HOSTS = Setting.family(
            "host.", "One host's address, launcher, home, cores, datadir or jvm, as in host.a.cores=2-15.");

    public static final List<Setting<?>> SETTINGS = List.of(
            PLACES,
            HOSTS,
            words(LAUNCHER, OPENSSH, "What runs a command on a host. {host} stands for its name."),
            Setting.text(HOME, "", "Where ReachBench is installed on the hosts. Unset: at the same path as here."),
            words(JVM, "", "JVM options for the processes on the hosts."));

    private final Settings settings;
    private final Map<String, List<Computer>> places = new TreeMap<>();

    /** Throws a {@link BadInputException} that names the property. It looks no host up. */
    public Placement(Settings settings) {
        this.settings = settings;
        settings.members(PLACES, List.of())
                .keySet()
                .forEach(place -> places.put(
                        place,
                        settings.get(names(place)).stream().map(this::computer).toList()));
        for (String member : settings.members(HOSTS, List.of()).keySet()) {
            int dot = member.lastIndexOf('.');
            String described = settings.describe(Setting.text("host." + member, "", ""));
            if (dot < 0 || !ATTRIBUTES.contains(member.substring(dot + 1))) {
                throw new BadInputException(
                        described + ": expected host.NAME. and one of " + String.join(", ", ATTRIBUTES));
            } else if (all().stream().noneMatch(computer -> computer.name().equals(member.substring(0, dot)))) {
                throw new BadInputException(described + ": no place.* property names this host");
            }
        }
    }

    /** The words after {@code place.} that the file uses. */
    public Set<String> places() {
        return places.keySet();
    }

    /** The hosts of {@code place.PLACE}, in the file's order and with its repeats. Empty if it is not set. */
    public List<Computer> at(String place) {
        return places.getOrDefault(place, List.of());
    }

    public List<Computer> all() {
        return places.values().stream().flatMap(List::stream).distinct().toList();
    }

    /** The property that gives the address at which roles on this host listen. It defaults to the host's name. */
    public static Setting<Integer> address(Computer computer) {
        String name = computer.name().substring(computer.name().indexOf('@') + 1);
        return Addresses.host(
                "host." + computer.name() + "." + ADDRESS, computer.name().equals(LOCAL) ? "127.0.0.1" : name);
    }

    private Computer computer(String name) {
        List<String> launcher = settings.get(words(nameOf(name, LAUNCHER), name.equals(LOCAL) ? "" : OPENSSH, ""));
        boolean ownLauncher = settings.isSet(Setting.text("host." + name + "." + LAUNCHER, "", ""));
        String home = settings.text(Setting.text(nameOf(name, HOME), "", ""));
        String datadir = settings.text(Setting.text("host." + name + "." + DATADIR, "", ""));
        boolean here = name.equals(LOCAL) && !ownLauncher;
        return new Computer(
                name,
                here
                        ? List.of()
                        : launcher.stream()
                                .map(word -> word.replace("{host}", name))
                                .toList(),
                here || home.isEmpty() ? Installation.home().toString() : home.startsWith("-") ? "./" + home : home,
                settings.get(coresOf(name)),
                Optional.of(datadir).filter(path -> !path.isEmpty()),
                settings.get(words(nameOf(name, JVM), "", "")));
    }

    /** The host's own property if it has one, and otherwise the one for all. */
    private String nameOf(String host, String attribute) {
        String own = "host." + host + "." + attribute;
        return settings.isSet(Setting.text(own, "", "")) ? own : attribute;
    }

    /** They are another machine's, so they are not checked against this one's. */
    private static Setting<List<Integer>> coresOf(String host) {
        return Setting.of(
                "host." + host + "." + CORES,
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
                    List<String> names =
                            Stream.of(text.split(",", -1)).map(String::strip).toList();
                    if (names.size() > MAX_HOSTS
                            || !names.stream().allMatch(name -> name.matches("(\\w[\\w.-]*@)?\\w[\\w./-]{0,252}"))) {
                        throw new IllegalArgumentException(
                                "a name has letters, digits and . - _ /, after an optional USER@");
                    }
                    return names;
                });
    }
}
