package io.reachbench.bindings.replicated;

import io.reachbench.api.Settings;
import java.util.List;

/** Three replicas with one leader. */
public final class Raft extends ReplicatedBinding {
    public Raft() {
        super("raft", "Three Raft replicas with one leader.", List.of(ReplicaSettings.READ), List.of());
    }

    @Override
    ReplicationDesign design(Settings settings) {
        boolean throughLog = settings.get(ReplicaSettings.READ) == ReplicaSettings.Read.LOG;
        return new ReplicationDesign(
                3, 1, throughLog ? ReplicationDesign.Reads.LOG : ReplicationDesign.Reads.READINDEX, false);
    }
}
