package io.reachbench.bindings.designs;

import io.reachbench.api.Design;

/** The write-back cache: {@code farreach.p4}. */
public final class FarReach implements Design {

    @Override
    public String name() {
        return "farreach";
    }

    @Override
    public String summary() {
        return "A P4 switch that answers reads of hot keys and absorbs their writes.";
    }
}
