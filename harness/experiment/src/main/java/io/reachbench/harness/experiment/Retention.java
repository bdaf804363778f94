package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;

/** How long a system holds what is written to it, as its engine says. One without an engine is taken to keep it. */
public enum Retention {
    ACROSS_RESTARTS("keeps its data"),
    WHILE_RUNNING("keeps nothing on disk"),
    NONE("stores nothing");

    private final String description;

    Retention(String description) {
        this.description = description;
    }

    public static Retention of(Binding binding, Settings settings) {
        if (!binding.settings().contains(ServerSettings.ENGINE)) {
            return ACROSS_RESTARTS;
        }
        EngineProvider engine = Engines.named(settings);
        if (!engine.storesData()) {
            return NONE;
        }
        // A system without the wal property has a log of its own, from which it fills any engine again.
        boolean ownLog = !binding.settings().contains(ServerSettings.WAL);
        return engine.keepsData() || ownLog ? ACROSS_RESTARTS : WHILE_RUNNING;
    }

    /** Throws {@link BadInputException}, ending in the {@code consequence}, unless the data survives a restart. */
    public static void requireLasting(Binding binding, Settings settings, String consequence) {
        Retention retention = of(binding, settings);
        if (retention != ACROSS_RESTARTS) {
            throw new BadInputException(retention.describe(settings) + ", so " + consequence);
        }
    }

    /** The start of a sentence: {@code "engine=memory keeps nothing on disk"}. */
    public String describe(Settings settings) {
        return ServerSettings.ENGINE.name() + "=" + settings.text(ServerSettings.ENGINE) + " " + description;
    }
}
