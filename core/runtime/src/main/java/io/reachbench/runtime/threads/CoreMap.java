package io.reachbench.runtime.threads;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.meter.CpuTopology;
import io.reachbench.net.meter.Cpus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which loop runs on which CPU. Each server CPU runs one loop, and the servers are assigned to the loops in turn.
 *
 * @param switchCpu -1 if there is no switch
 * @param background where the engine's own threads go, or empty if no CPU is spare
 */
public record CoreMap(List<Integer> clients, int switchCpu, List<Integer> servers, List<Integer> background) {
    public static final Setting<Optional<List<Integer>>> SERVER_CORES = Cpus.setting(
            "server.cores",
            "CPUs for the servers, one event loop on each. Unless set, those that the clients and the switch leave.");
    public static final Setting<Optional<List<Integer>>> BACKGROUND_CORES = Cpus.setting(
            "rocksdb.cores",
            "CPUs for RocksDB's flush and compaction threads. Unless set, a quarter of those left for the servers.");

    public static final List<Setting<?>> SETTINGS = List.of(SERVER_CORES, BACKGROUND_CORES);

    /** Leaves the cores of the {@code taken} CPUs alone, if enough others remain. */
    static CoreMap around(List<Integer> taken, Settings settings, CpuTopology machine, HostCpuDemand here) {
        CpuTopology left = machine.withoutCoresOf(taken);
        int needed = needed(settings, here);
        boolean enough = left.choose(needed).size() >= Math.min(needed, machine.quota());
        return plan(settings, enough ? left : machine, here);
    }

    /** The fewest CPUs on which no two kinds of role meet. */
    private static int needed(Settings settings, HostCpuDemand here) {
        boolean placesServers = here.servers() > 0 && settings.get(SERVER_CORES).isEmpty();
        return Math.max(1, here.clientThreads() + here.switches() + (placesServers ? 1 : 0));
    }

    private static CoreMap plan(Settings settings, CpuTopology machine, HostCpuDemand here) {
        int switches = here.switches();
        int serverCount = Math.max(1, here.servers());
        Optional<List<Integer>> servers = settings.get(SERVER_CORES);
        Optional<List<Integer>> background = settings.get(BACKGROUND_CORES);
        Set<Integer> named = new HashSet<>(servers.orElse(List.of()));
        background.ifPresent(named::addAll);
        CpuTopology left = machine.after(named);
        List<Integer> free = (left.cores().isEmpty() ? machine : left).choose(needed(settings, here));
        // Short of CPUs, the clients and the switch double up before the servers go without.
        int room = Math.max(1, free.size() - (servers.isPresent() || here.servers() == 0 ? 0 : 1));
        int front = Math.min(here.clientThreads() + switches, room);
        List<Integer> clients = new ArrayList<>(free.subList(0, Math.max(1, front - switches)));
        Collections.rotate(clients, -here.firstThread());
        List<Integer> rest = free.size() > front ? free.subList(front, free.size()) : List.of();
        int spare = background.isPresent() || rest.size() < 2 ? 0 : Math.max(1, rest.size() / 4);
        int loops = servers.isPresent() ? 0 : Math.min(serverCount, rest.size() - spare);
        List<Integer> serverCpus = servers.orElse(rest.isEmpty() ? free : rest.subList(0, loops));
        return new CoreMap(
                List.copyOf(clients),
                switches == 0 ? -1 : free.get(front - 1),
                List.copyOf(serverCpus.subList(0, Math.min(serverCount, serverCpus.size()))),
                List.copyOf(background.orElse(rest.subList(loops, rest.size()))));
    }

    public int client(int thread) {
        return clients.get(thread % clients.size());
    }

    /** The CPUs that have an event loop. */
    List<Integer> loops() {
        return Stream.of(clients, switchCpus(), servers)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** In words, each core that has more than one kind of role or more than one hyperthread in use. */
    List<String> sharing(CpuTopology machine) {
        Map<String, List<Integer>> kinds = new LinkedHashMap<>();
        kinds.put("clients", clients);
        kinds.put("switch", switchCpus());
        kinds.put("servers", servers);
        kinds.put("engine threads", background);
        List<String> shared = new ArrayList<>();
        for (List<Integer> core : machine.cores()) {
            List<Integer> used = core.stream()
                    .filter(cpu -> kinds.values().stream().anyMatch(cpus -> cpus.contains(cpu)))
                    .toList();
            List<String> users = kinds.entrySet().stream()
                    .filter(kind -> !Collections.disjoint(kind.getValue(), core))
                    .map(Map.Entry::getKey)
                    .toList();
            if (used.size() > 1 || users.size() > 1) {
                shared.add((used.size() > 1 ? "one core as CPUs " : "CPU ") + Cpus.text(used) + " among "
                        + String.join(" and ", users));
            }
        }
        return shared;
    }

    private List<Integer> switchCpus() {
        return switchCpu < 0 ? List.of() : List.of(switchCpu);
    }

    public String describe() {
        return "clients " + Cpus.text(clients) + (switchCpu < 0 ? "" : "; switch " + switchCpu) + "; servers "
                + Cpus.text(servers) + "; engine threads "
                + (background.isEmpty() ? "anywhere" : Cpus.text(background));
    }
}
