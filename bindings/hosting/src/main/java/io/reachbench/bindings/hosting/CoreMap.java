package io.reachbench.bindings.hosting;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.cluster.Tenants;
import io.reachbench.net.udp.Cpus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Which loop runs on which CPU. Each server CPU runs one loop, and the servers are dealt out among the loops.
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

    public static CoreMap plan(Settings settings, List<Integer> allowed, int clientThreads, int serverCount) {
        return plan(settings, allowed, clientThreads, 1, serverCount);
    }

    public static CoreMap withoutSwitch(Settings settings, List<Integer> allowed, int clientThreads, int serverCount) {
        return plan(settings, allowed, clientThreads, 0, serverCount);
    }

    /** On one host of several, the counts are that host's and not the cluster's. */
    private static CoreMap plan(
            Settings settings, List<Integer> allowed, int clientThreads, int switches, int serverCount) {
        return plan(
                settings, allowed, Tenants.in(settings).orElse(new Tenants(clientThreads, 0, switches, serverCount)));
    }

    private static CoreMap plan(Settings settings, List<Integer> allowed, Tenants here) {
        int switches = here.switches();
        int serverCount = Math.max(1, here.servers());
        Optional<List<Integer>> servers = settings.get(SERVER_CORES);
        Optional<List<Integer>> background = settings.get(BACKGROUND_CORES);
        List<Integer> free = new ArrayList<>(allowed);
        servers.ifPresent(free::removeAll);
        background.ifPresent(free::removeAll);
        if (free.isEmpty()) {
            free.addAll(allowed);
        }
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

    public String describe() {
        return "clients " + Cpus.text(clients) + (switchCpu < 0 ? "" : "; switch " + switchCpu) + "; servers "
                + Cpus.text(servers) + "; engine threads "
                + (background.isEmpty() ? "anywhere" : Cpus.text(background));
    }
}
