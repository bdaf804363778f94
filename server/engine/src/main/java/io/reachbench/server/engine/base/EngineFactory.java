package io.reachbench.server.engine.base;

import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import java.nio.file.Path;
import java.util.function.Function;

/** Opens engines that share something, which {@code release} frees. */
public record EngineFactory(Function<Path, Engine> opener, Runnable release) implements EngineProvider.Factory {
    @Override
    public Engine open(Path directory) {
        return opener.apply(directory);
    }

    @Override
    public void close() {
        release.run();
    }
}
