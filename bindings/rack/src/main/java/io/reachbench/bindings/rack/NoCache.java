package io.reachbench.bindings.rack;

import java.util.List;

/** The baseline: {@code nocache.p4}. */
public final class NoCache extends RackBinding {
    public NoCache() {
        super("nocache", "A P4 switch that forwards every request to its server.", List.of());
    }
}
