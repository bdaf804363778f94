package io.reachbench.bindings.replicated;

import io.reachbench.api.Settings;
import java.util.List;

/** Three replicas with one leader. */
public final class Raft extends ReplicatedBinding {
    public Raft() {
        super("raft", "Three Raft replicas with one leader.", List.of(ReplicaSettings.READ), List.of());
    }

    @Override
    Design design(Settings settings) {
        boolean throughLog = settings.get(ReplicaSettings.READ) == ReplicaSettings.Read.LOG;
        return new Design(3, 1, throughLog ? Design.Reads.LOG : Design.Reads.READINDEX, false);
    }
}
