package io.reachbench.bindings.replicated;

import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.BatchClient;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.runtime.ServerBinding;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the three bindings share, which is all but their {@link ReplicationDesign}. */
public abstract class ReplicatedBinding extends ServerBinding {
    private static final List<Setting<?>> OF_ALL = List.of(
            ServerSettings.DATADIR,
            ServerSettings.ENGINE,
            ReplicaSettings.SYNC,
            ReplicaSettings.LOG_SIZE,
            ReplicaSettings.ELECTION);

    ReplicatedBinding(String name, String summary, List<Setting<?>> ofReplicas, List<Setting<?>> ofClients) {
        super(
                name,
                summary,
                List.of(ofReplicas, OF_ALL, Engines.settings()),
                List.of(ofClients, List.of(ReplicaSettings.FAILOVER, BatchClient.BATCH), ClientSettings.ALL));
    }

    abstract ReplicationDesign design(Settings settings);

    @Override
    public final Map<String, String> storedForm(Settings settings) {
        Map<String, String> form = new TreeMap<>(super.storedForm(settings));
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
