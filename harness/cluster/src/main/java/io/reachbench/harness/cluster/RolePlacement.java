package io.reachbench.harness.cluster;

import io.reachbench.api.Role;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.net.Address;
import io.reachbench.net.meter.Cpus;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.HostCpuDemand;
import io.reachbench.runtime.topology.RoleKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which host each role of a cluster is on. Roles of one kind go to their hosts in blocks: the first few to the first. */
final class RolePlacement {
    private final HostPlacement placement;
    private final Settings settings;
    private final List<Site> sites;
    private final boolean replicated;

    /** @param draft the plan with any addresses, which tells what roles there are */
    RolePlacement(Settings settings, ClusterPlan draft) {
        this.settings = settings;
        placement = new HostPlacement(settings);
        sites = draft.sites();
        replicated = draft.topology().replication().isPresent();
    }

    /** Empty for a role that has no place, and so runs on this machine. */
    Optional<RemoteHost> hostOf(Site site) {
        return hostOf(site.kind(), site.index());
    }

    /** Those that have a role. */
    List<RemoteHost> hosts() {
        return sites.stream().flatMap(site -> hostOf(site).stream()).distinct().toList();
    }

    /** Whether this machine has no role, neither by the name {@code local} nor for want of a place. */
    boolean isAllElsewhere() {
        return sites.stream().noneMatch(this::isHere);
    }

    /** Looks each host up once. */
    Addresses.Hosts addresses() {
        Map<RemoteHost, Integer> found = new HashMap<>();
        hosts().forEach(host -> found.put(host, settings.get(HostPlacement.address(host))));
        return (kind, index) -> hostOf(kind, index).stream()
                .mapToInt(host -> Objects.requireNonNull(found.get(host)))
                .findFirst();
    }

    /** The settings with each host's address as it was found here. Another host may not know its name, or know it otherwise. */
    Settings withAddresses(Settings written) {
        Settings pinned = written;
        List<Setting<Integer>> addresses = Stream.concat(
                        Stream.of(Addresses.HOST).filter(written::isSet),
                        hosts().stream().map(HostPlacement::address))
                .toList();
        for (Setting<Integer> address : addresses) {
            pinned = pinned.with(
                    address.name(),
                    Address.text(Address.of(settings.get(address), 0)).replaceFirst(":0$", ""));
        }
        return pinned;
    }

    /**
     * What the cluster places on a host.
     *
     * @param client the number of the client that asks, or 0 for a role
     */
    HostCpuDemand demandOn(RemoteHost host, Settings given, int client) {
        List<RemoteHost> clients = new HostPlacement(given).at(HostPlacement.CLIENTS);
        int threadsEach = Math.max(1, given.get(DriverSettings.THREADS) / Math.max(1, clients.size()));
        List<String> kinds = sites.stream()
                .filter(site -> isLocal(host) ? isHere(site) : hostOf(site).equals(Optional.of(host)))
                .map(Site::kind)
                .toList();
        return new HostCpuDemand(
                threadsEach * Collections.frequency(clients, host),
                threadsEach * Collections.frequency(clients.subList(0, client), host),
                Collections.frequency(kinds, RoleKind.SWITCH),
                Collections.frequency(kinds, Role.SERVER));
    }

    /** As in {@code servers 0-7 on a; switch on b}. */
    String describe() {
        Map<List<String>, List<Site>> groups = new LinkedHashMap<>();
        for (Site site : sites) {
            String host = hostOf(site).map(RemoteHost::name).orElse("this machine");
            groups.computeIfAbsent(List.of(site.kind(), host), unused -> new ArrayList<>())
                    .add(site);
        }
        return groups.entrySet().stream()
                .map(group -> name(group.getValue()) + " on " + group.getKey().get(1))
                .collect(Collectors.joining("; "));
    }

    private boolean isHere(Site site) {
        return hostOf(site).map(RolePlacement::isLocal).orElse(true);
    }

    private static boolean isLocal(RemoteHost host) {
        return host.name().equals(HostPlacement.LOCAL);
    }

    private static String name(List<Site> ofOneKind) {
        Site first = ofOneKind.get(0);
        return ofOneKind.size() == 1
                ? first.name()
                : first.kind() + "s "
                        + Cpus.text(ofOneKind.stream().map(Site::index).toList());
    }

    private Optional<RemoteHost> hostOf(String kind, int index) {
        List<String> places =
                switch (kind) {
                    case Role.SERVER ->
                        replicated
                                ? List.of(HostPlacement.REPLICAS, HostPlacement.SERVERS)
                                : List.of(HostPlacement.SERVERS);
                    case RoleKind.CONTROLLER -> List.of(RoleKind.CONTROLLER, RoleKind.SWITCH);
                    default -> List.of(kind);
                };
        long count = sites.stream().filter(site -> site.kind().equals(kind)).count();
        return places.stream()
                .map(placement::at)
                .filter(hosts -> !hosts.isEmpty())
                .findFirst()
                .map(hosts -> hosts.get((int) ((long) index * Math.min(count, hosts.size()) / count)));
    }
}
