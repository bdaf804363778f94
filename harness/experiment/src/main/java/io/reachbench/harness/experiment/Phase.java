package io.reachbench.harness.experiment;

import java.util.Locale;

/** Which half of a workload a run performs. */
public enum Phase {
    LOAD,
    RUN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
