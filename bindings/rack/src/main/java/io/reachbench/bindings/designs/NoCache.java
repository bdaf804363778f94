package io.reachbench.bindings.designs;

import io.reachbench.api.Design;
import io.reachbench.harness.verify.Values;

/** The baseline: {@code nocache.p4}. */
public final class NoCache implements Design {

    @Override
    public String name() {
        return "nocache";
    }

    @Override
    public String summary() {
        return "A P4 switch that forwards every request to its server.";
    }

    @Override
    public Values values() {
        return Values.NONE;
    }
}
