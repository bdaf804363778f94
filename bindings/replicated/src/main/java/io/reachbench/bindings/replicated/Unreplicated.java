package io.reachbench.bindings.replicated;

import io.reachbench.api.Settings;
import java.util.List;

/** A Raft group of one: the same log, threads and engine as {@code raft}, with nobody to agree with. */
public final class Unreplicated extends ReplicatedBinding {
    public Unreplicated() {
        super(
                "unreplicated",
                "One server on the stack of raft and morphling, as their baseline.",
                List.of(),
                List.of());
    }

    @Override
    ReplicationDesign design(Settings settings) {
        return new ReplicationDesign(1, 1, ReplicationDesign.Reads.AT_ONCE, false);
    }
}
