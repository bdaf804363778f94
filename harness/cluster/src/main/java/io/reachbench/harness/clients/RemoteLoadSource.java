package io.reachbench.harness.clients;

import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.runtime.threads.HostCpuDemand;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Load from a client process on each of some hosts. They are started for one run, and end with it.
 *
 * @param hosts one for each client, so a host may be there twice
 * @param command the arguments that start a client there
 * @param onHost gives the run's settings as they hold for one of the clients
 * @param roles whose counters belong with the run
 */
public record RemoteLoadSource(
        List<RemoteHost> hosts,
        List<String> command,
        RemoteConfig cluster,
        BiFunction<Settings, Integer, Settings> onHost,
        IntFunction<HostCpuDemand> cpuDemand,
        List<Role> roles,
        Path logs)
        implements LoadSource {
    @Override
    public Outcome drive(Settings settings, Phase phase, RunPlan plan, Watch watch) {
        List<CoordinatorMessage.Job> jobs = IntStream.range(0, hosts.size())
                .mapToObj(i -> WorkSplit.job(
                        cluster,
                        onHost.apply(settings, i),
                        cpuDemand.apply(i),
                        phase,
                        plan,
                        i,
                        hosts.size(),
                        watch.collector().sink().isPresent()))
                .toList();
        try (ClientRegistry registry = new ClientRegistry(watch, ClientConnection.SILENCE_LIMIT)) {
            registry.launch(hosts, command, logs);
            registry.require(() -> registry.allReached(ClientState.Stage.GREETED));
            registry.clients().forEach(client -> client.connection.send(jobs.get(client.index)));
            registry.require(() -> registry.allReached(ClientState.Stage.PREPARED));
            registry.readClocks();
            registry.sendToAll(new CoordinatorMessage.Connect());
            registry.require(() -> registry.allReached(ClientState.Stage.CONNECTED));
            ClientCoordinator coordinator = new ClientCoordinator(registry, roles, plan, watch);
            Measurement measured = coordinator.coordinate();
            List<List<HitCurve.Point>> curves = registry.clients().stream()
                    .flatMap(client -> Stream.ofNullable(client.done))
                    .map(ClientMessage.Done::hitCurve)
                    .toList();
            return new Outcome(
                    measured, WorkSplit.merge(curves), facts(registry.clients(), plan), coordinator.losses());
        }
    }

    private static Map<String, String> facts(List<ClientState> clients, RunPlan plan) {
        Map<String, String> facts = new LinkedHashMap<>();
        for (String name : clients.get(0).facts.keySet()) {
            List<String> values = clients.stream()
                    .map(client -> client.facts.getOrDefault(name, ""))
                    .toList();
            facts.put(
                    name,
                    values.stream().distinct().count() == 1
                            ? values.get(0)
                            : clients.stream()
                                    .map(client -> client.host.name() + ": " + values.get(client.index))
                                    .collect(Collectors.joining("; ")));
        }
        int threads = plan.threads() / clients.size();
        facts.put(
                "clients",
                clients.stream().map(client -> client.host.name()).collect(Collectors.joining(", "))
                        + (clients.size() > 1 ? ", each" : ",") + " with " + threads
                        + (threads == 1 ? " thread" : " threads"));
        long apart = clients.stream()
                .mapToLong(client -> client.roundTripNanos + client.lateNanos)
                .max()
                .orElseThrow();
        facts.put("start", String.format(Locale.ROOT, "every client within %.1f ms of its time", apart / 1e6));
        clients.forEach(client -> facts.put(client.host.toString(), client.machine));
        return facts;
    }
}
