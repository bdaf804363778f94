package io.reachbench.runtime.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** Hands out a cluster's addresses: one port after another from {@code port} on, unless the file names one. */
public final class Addresses {
    private static final int MAX_PORT = 65_535;

    public static final Setting<Integer> HOST = host("host", "127.0.0.1");
    public static final Setting<Integer> PORT =
            Setting.integer("port", 7400, 1, MAX_PORT, "The first of the roles' UDP ports, which follow each other.");
    public static final Setting<String> NAMED =
            Setting.family("address.", "One role's HOST:PORT, as in address.switch or address.server.3.");
    public static final List<Setting<?>> SETTINGS = List.of(HOST, PORT, NAMED);

    /** Says on which host a role listens, if that is not the cluster's {@code host}. */
    public interface Hosts {
        OptionalInt of(String kind, int index);
    }

    private final Settings settings;
    private final Hosts hosts;
    private final int host;
    private final Map<Long, String> names = new LinkedHashMap<>();
    private final Set<String> optional = new HashSet<>();

    public Addresses(Settings settings) {
        this(settings, (kind, index) -> OptionalInt.empty());
    }

    public Addresses(Settings settings, Hosts hosts) {
        this.hosts = hosts;
        this.settings = settings;
        host = settings.get(HOST);
    }

    /** A property whose value is where roles listen. */
    public static Setting<Integer> host(String name, String defaultText) {
        return Setting.of(
                name, "an IPv4 address or a host name", defaultText, "Where the roles listen.", Addresses::parseHost);
    }

    /** The address of a role's port. Unless the file gives it, it depends on how many were asked for before it. */
    long next(String name, String kind, int index) {
        OptionalInt placed = hosts.of(kind, index);
        int port = settings.get(PORT) + names.size();
        boolean named = settings.isSet(named(name));
        if (!named && port > MAX_PORT) {
            throw new BadInputException(settings.describe(PORT) + ": this leaves no port for " + name);
        }
        long address = named ? settings.get(named(name)) : Address.of(placed.orElse(host), port);
        String other = names.putIfAbsent(address, name);
        if (other != null) {
            throw new BadInputException(settings.describe(named(named ? name : other)) + ": " + other + " and " + name
                    + " would both be at " + Address.text(address));
        }
        return address;
    }

    /** The address that the file gives for {@code name}, if any. It takes no port. */
    OptionalLong ifGiven(String name) {
        optional.add(name);
        return settings.isSet(named(name)) ? OptionalLong.of(settings.get(named(name))) : OptionalLong.empty();
    }

    /** Refuses an {@code address.*} property that no call of {@link #next} has used. */
    public void requireAllUsed() {
        for (String name : settings.members(NAMED, List.of()).keySet()) {
            if (!names.containsValue(name) && !optional.contains(name)) {
                List<String> known = List.copyOf(names.values());
                String listed = known.size() <= 5
                        ? String.join(", ", known)
                        : String.join(", ", known.subList(0, 4)) + " to " + known.get(known.size() - 1);
                throw new BadInputException(
                        settings.describe(named(name)) + ": this cluster has no " + name + ", only " + listed);
            }
        }
    }

    /** Whether every address handed out is on the loopback interface. */
    public boolean allLoopback() {
        return names.keySet().stream().allMatch(Addresses::isLoopback);
    }

    /** Names a role on loopback and one off it, if there are such. The second could not reach the first. */
    public Optional<String> mismatch() {
        return describeFirst(true)
                .flatMap(inside ->
                        describeFirst(false).map(outside -> inside + ", where " + outside + " cannot reach it"));
    }

    private Optional<String> describeFirst(boolean onLoopback) {
        return names.entrySet().stream()
                .filter(role -> isLoopback(role.getKey()) == onLoopback)
                .findFirst()
                .map(role -> role.getValue() + (onLoopback ? " would be at " : " at ") + Address.text(role.getKey()));
    }

    private static boolean isLoopback(long address) {
        return Address.ip(address) >>> 24 == 127;
    }

    private static Setting<Long> named(String name) {
        return Setting.of("address." + name, "HOST:PORT, with a port from 1 to " + MAX_PORT, "", "", text -> {
            int colon = text.lastIndexOf(':');
            int port = text.matches(".+:\\d{1,5}") ? Integer.parseInt(text.substring(colon + 1)) : 0;
            if (port < 1 || port > MAX_PORT) {
                throw new IllegalArgumentException();
            }
            return Address.of(parseHost(text.substring(0, colon)), port);
        });
    }

    private static int parseHost(String text) {
        if (!text.matches("\\d{1,3}(\\.\\d{1,3}){3}|(?=.*[A-Za-z])\\w[\\w.-]{0,252}")) {
            throw new IllegalArgumentException();
        }
        try {
            InetAddress found = Arrays.stream(InetAddress.getAllByName(text))
                    .filter(Inet4Address.class::isInstance)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("that host has no IPv4 address"));
            if (found.isAnyLocalAddress() || found.isMulticastAddress()) {
                throw new IllegalArgumentException("roles know each other by address, so it must be one host's");
            }
            return Address.ip(Address.of(new InetSocketAddress(found, 0)));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("there is no such host", e);
        }
    }
}
