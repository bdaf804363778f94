package io.reachbench.bindings.replicated;

import io.reachbench.api.Settings;
import java.util.List;

/** Three replicas that each lead a share of the keys, and clients that confirm their own reads. */
public final class Morphling extends ReplicatedBinding {
    public Morphling() {
        super(
                "morphling",
                "Three Raft replicas that share the leading. A client confirms a read in the same round trip.",
                List.of(ReplicaSettings.GROUPS),
                List.of(ReplicaSettings.PROBES));
    }

    @Override
    ReplicationDesign design(Settings settings) {
        return new ReplicationDesign(
                3,
                settings.get(ReplicaSettings.GROUPS),
                ReplicationDesign.Reads.AT_ONCE,
                settings.get(ReplicaSettings.PROBES));
    }
}
