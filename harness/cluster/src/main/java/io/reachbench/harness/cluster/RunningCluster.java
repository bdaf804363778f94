package io.reachbench.harness.cluster;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.clients.RemoteLoadSource;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.experiment.RunningSystem;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.runtime.threads.HostCpuDemand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A running cluster as its client sees it: sessions in this process, and roles whose counters come over the network. */
final class RunningCluster implements RunningSystem, Deployment {
    private final ClusterFile file;
    private final Settings settings;
    private final RemoteRoles remote;
    private final Deployment sessions;
    private final String description;
    private final Runnable onClose;

    /**
     * Throws unless the cluster can serve.
     *
     * @param description says in the results whether others may have used the cluster
     */
    RunningCluster(
            ClusterFile file,
            Settings settings,
            Dataset dataset,
            Consumer<String> warnings,
            String description,
            Runnable onClose) {
        this.description = description;
        this.file = file;
        this.settings = settings;
        this.onClose = onClose;
        remote = new RemoteRoles(ClusterStatus.take(file).requireService(warnings), warnings);
        Optional<HostCpuDemand> demand = Optional.of(new HostCpuDemand(settings.get(DriverSettings.THREADS), 0, 0, 0))
                .filter(clientsAlone -> file.placement().isAllElsewhere());
        sessions = file.plan().attach(settings, dataset, file.token(), demand, warnings);
    }

    @Override
    public Deployment deployment() {
        return this;
    }

    @Override
    public Session connect(int thread, int window) {
        return sessions.connect(thread, window);
    }

    @Override
    public int preferredWindow() {
        return sessions.preferredWindow();
    }

    @Override
    public List<Role> roles() {
        return remote.roles();
    }

    @Override
    public LoadSource loadSource(WorkloadSource workload, StartBarrier barrier) {
        List<RemoteHost> hosts = ClusterRuntime.clientHosts(settings);
        if (hosts.isEmpty()) {
            return RunningSystem.super.loadSource(workload, barrier);
        }
        return new RemoteLoadSource(
                hosts,
                file.withPlugins(List.of("host", "client")),
                file.remoteConfig(),
                (given, client) -> hosts.get(client).over(AbsolutePaths.fromHere(given, file.binding())),
                client -> file.placement().demandOn(hosts.get(client), settings, client),
                roles(),
                file.runDirectory());
    }

    @Override
    public List<String> serverHosts() {
        return file.plan().sites().stream()
                .filter(site -> site.kind().equals(Role.SERVER))
                .map(site -> file.placement().hostOf(site).map(RemoteHost::name).orElse(HostPlacement.LOCAL))
                .toList();
    }

    /** Replicas cannot tell, since several of them count one request. */
    @Override
    public boolean countsOtherClients() {
        return file.plan().replicas().isEmpty();
    }

    @Override
    public List<String> losses() {
        return remote.losses();
    }

    @Override
    public Map<String, String> facts() {
        Map<String, String> facts = new LinkedHashMap<>(sessions.facts());
        facts.put("cluster", description);
        if (file.isSpread()) {
            facts.put("placement", file.placement().describe());
            Map<String, String> machines = HostDescriptions.read(file.runDirectory());
            file.placement()
                    .hosts()
                    .forEach(host -> facts.put(host.toString(), machines.getOrDefault(host.name(), "not known here")));
        }
        return facts;
    }

    @Override
    public void close() {
        try {
            sessions.close();
        } finally {
            onClose.run();
        }
    }
}
