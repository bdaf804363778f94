package io.reachbench.harness.experiment;

import java.util.Locale;

/** What limits a run's servers. */
public enum Mode {
    /** Only the machine. */
    UNCAPPED,
    /** {@code server.rate}, which emulates servers that each have a machine of their own. */
    CAPPED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
