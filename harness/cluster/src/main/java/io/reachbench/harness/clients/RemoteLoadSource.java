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
 * @param onHost gives the run's settings as they hold for one of the clients
 * @param roles whose counters belong with the run
 */
public record RemoteLoadSource(
        List<RemoteHost> hosts,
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
        try (ClientRegistry roster = new ClientRegistry(watch, ClientConnection.SILENCE_LIMIT)) {
            roster.launch(hosts, logs);
            roster.require(() -> roster.allReached(ClientState.Stage.GREETED));
            roster.members().forEach(member -> member.line.send(jobs.get(member.index)));
            roster.require(() -> roster.allReached(ClientState.Stage.PREPARED));
            roster.readClocks();
            roster.sendToAll(new CoordinatorMessage.Connect());
            roster.require(() -> roster.allReached(ClientState.Stage.CONNECTED));
            ClientCoordinator conductor = new ClientCoordinator(roster, roles, plan, watch);
            Measurement measured = conductor.conduct();
            List<List<HitCurve.Point>> curves = roster.members().stream()
                    .flatMap(member -> Stream.ofNullable(member.done))
                    .map(ClientMessage.Done::hitCurve)
                    .toList();
            return new Outcome(measured, WorkSplit.merge(curves), facts(roster.members(), plan), conductor.losses());
        }
    }

    private static Map<String, String> facts(List<ClientState> members, RunPlan plan) {
        Map<String, String> facts = new LinkedHashMap<>();
        for (String name : members.get(0).facts.keySet()) {
            List<String> values = members.stream()
                    .map(member -> member.facts.getOrDefault(name, ""))
                    .toList();
            facts.put(
                    name,
                    values.stream().distinct().count() == 1
                            ? values.get(0)
                            : members.stream()
                                    .map(member -> member.host.name() + ": " + values.get(member.index))
                                    .collect(Collectors.joining("; ")));
        }
        int threads = plan.threads() / members.size();
        facts.put(
                "clients",
                members.stream().map(member -> member.host.name()).collect(Collectors.joining(", "))
                        + (members.size() > 1 ? ", each" : ",") + " with " + threads
                        + (threads == 1 ? " thread" : " threads"));
        long apart = members.stream()
                .mapToLong(member -> member.roundTripNanos + member.lateNanos)
                .max()
                .orElseThrow();
        facts.put("start", String.format(Locale.ROOT, "every client within %.1f ms of its time", apart / 1e6));
        members.forEach(member -> facts.put(member.host.toString(), member.machine));
        return facts;
    }
}
