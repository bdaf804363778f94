package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.threads.CoreMap;
import io.reachbench.runtime.topology.BatchClientRole;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the three bindings share, which is all but their {@link ReplicationDesign}. */
public abstract class ReplicatedBinding implements TopologyBinding, StoringBinding {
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
        return Stream.of(ofClients, List.<Setting<?>>of(ReplicaSettings.FAILOVER), BatchClientRole.SETTINGS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public final Map<String, String> storedForm(Settings settings) {
        Map<String, String> form = new TreeMap<>(StoringBinding.super.storedForm(settings));
        form.putAll(ReplicaTopology.storedLayout(design(settings)));
        return form;
    }

    @Override
    public final boolean isPartitioned() {
        return false;
    }

    @Override
    public final Topology topology(Settings settings, Dataset dataset) {
        return new ReplicaTopology(design(settings), settings, dataset);
    }
}
