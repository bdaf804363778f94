package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Clusterable;
import io.reachbench.runtime.threads.BatchSession;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.StoringBinding;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What the three bindings share, which is all but their {@link ReplicationDesign}. */
public abstract class ReplicatedBinding implements StoringBinding, Clusterable {
    private final String name;
    private final String summary;
    private final List<Setting<?>> ofReplicas;
    private final List<Setting<?>> ofClients;

    ReplicatedBinding(String name, String summary, List<Setting<?>> ofReplicas, List<Setting<?>> ofClients) {
        this.name = name;
        this.summary = summary;
        this.ofReplicas = ofReplicas;
        this.ofClients = ofClients;
    }

    abstract ReplicationDesign design(Settings settings);

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String summary() {
        return summary;
    }

    @Override
    public final List<Setting<?>> settings() {
        List<Setting<?>> ofAll = List.of(
                ServerSettings.DATADIR,
                ServerSettings.ENGINE,
                ReplicaSettings.SYNC,
                ReplicaSettings.LOG_SIZE,
                ReplicaSettings.ELECTION);
        return Stream.of(ofReplicas, ofAll, Engines.settings(), clientSettings(), CoreMap.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public final List<Setting<?>> clientSettings() {
        return Stream.of(ofClients, List.<Setting<?>>of(ReplicaSettings.FAILOVER), BatchSession.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public final void check(Settings settings, Dataset dataset) {
        BatchSession.check(settings);
        system(settings, dataset).engineStorage().check();
    }

    @Override
    public final Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        BatchSession.check(settings);
        return Host.start(settings, host -> system(settings, dataset).startLocally(host, warnings));
    }

    @Override
    public final Map<String, String> storedForm(Settings settings) {
        Map<String, String> form = new TreeMap<>(StoringBinding.super.storedForm(settings));
        form.putAll(ReplicaSet.storedLayout(design(settings)));
        return form;
    }

    @Override
    public final ClusterPlan plan(Settings settings, Dataset dataset, Addresses addresses) {
        return ReplicaPlan.place(this, system(settings, dataset), addresses);
    }

    final ReplicaSet system(Settings settings, Dataset dataset) {
        return new ReplicaSet(design(settings), settings, dataset);
    }
}
