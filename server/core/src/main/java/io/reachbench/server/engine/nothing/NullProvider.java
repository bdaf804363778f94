package io.reachbench.server.engine.nothing;

import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;

/** {@code engine=null}. */
public final class NullProvider implements EngineProvider {
    @Override
    public String name() {
        return "null";
    }

    @Override
    public boolean keepsData() {
        return false;
    }

    @Override
    public boolean storesData() {
        return false;
    }

    @Override
    public Factory configure(Settings settings, int instances) {
        return directory -> new NullEngine();
    }
}
