package io.reachbench.harness.cluster;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.clients.RemoteLoadSource;
import io.reachbench.harness.experiment.Distributed;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.runtime.cluster.HostCpuDemand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A running cluster as its client sees it. */
final class Attachment implements Deployment, Distributed.Running {
    private final ClusterFile file;
    private final Settings settings;
    private final RemoteRoles remote;
    private final Deployment sessions;
    private final String whose;
    private final Runnable afterwards;

    /**
     * Throws unless the cluster can serve.
     *
     * @param whose says, for the results, who else may use the cluster
     * @param afterwards is run as this is closed
     */
    Attachment(
            ClusterFile file,
            Settings settings,
            Dataset dataset,
            Consumer<String> warnings,
            String whose,
            Runnable afterwards) {
        this.whose = whose;
        this.file = file;
        this.settings = settings;
        this.afterwards = afterwards;
        remote = new RemoteRoles(ClusterStatus.take(file).requireService(warnings), warnings);
        Settings here = file.seating().isAllElsewhere()
                ? new HostCpuDemand(settings.get(DriverSettings.THREADS), 0, 0, 0).addTo(settings)
                : settings;
        sessions = file.plan().attach(here, dataset, file.token(), warnings);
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
    public Optional<LoadSource> clients() {
        List<RemoteHost> hosts = new HostPlacement(settings).at(HostPlacement.CLIENTS);
        if (hosts.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new RemoteLoadSource(
                hosts,
                file.briefing(),
                (given, client) ->
                        file.seating().on(hosts.get(client), AbsolutePaths.fromHere(given, file.binding()), client),
                roles(),
                file.runDirectory()));
    }

    @Override
    public List<String> serverHosts() {
        return file.plan().sites().stream()
                .filter(site -> site.kind().equals(Role.SERVER))
                .map(site -> file.seating().hostOf(site).map(RemoteHost::name).orElse(HostPlacement.LOCAL))
                .toList();
    }

    @Override
    public boolean isPartitioned() {
        return file.replicas().isEmpty();
    }

    @Override
    public List<String> losses() {
        return remote.losses();
    }

    @Override
    public Map<String, String> facts() {
        Map<String, String> facts = new LinkedHashMap<>(sessions.facts());
        facts.put("cluster", whose);
        if (file.isSpread()) {
            facts.put("placement", file.seating().describe());
            Map<String, String> machines = HostDescriptions.read(file.runDirectory());
            file.seating()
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
            afterwards.run();
        }
    }
}
