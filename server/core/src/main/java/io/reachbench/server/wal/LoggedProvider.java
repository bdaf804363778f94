package io.reachbench.server.wal;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.datadir.LogFolder;
import io.reachbench.server.engine.base.EngineFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Gives any engine {@code wal=external}. In every mode it first replays the external log that a crash left, and in the
 * other modes it then returns the engine itself.
 */
public record LoggedProvider(EngineProvider provider, Optional<LogFile.Opener> opener) implements EngineProvider {
    public LoggedProvider(EngineProvider provider) {
        this(provider, Optional.empty());
    }

    @Override
    public String name() {
        return provider.name();
    }

    @Override
    public List<Setting<?>> settings() {
        return provider.settings();
    }

    @Override
    public boolean keepsData() {
        return provider.keepsData();
    }

    @Override
    public boolean storesData() {
        return provider.storesData();
    }

    @Override
    public Factory configure(Settings settings, int instances) {
        LogOptions options = LogOptions.of(settings);
        Factory engines = provider.configure(
                options.mode() == Wal.EXTERNAL ? settings.with(ServerSettings.WAL.name(), "off") : settings, instances);
        return new EngineFactory(directory -> open(engines, directory, options), engines::close);
    }

    private Engine open(Factory engines, Path directory, LogOptions options) {
        boolean external = options.mode() == Wal.EXTERNAL;
        if (!external && !keepsData()) {
            return engines.open(directory);
        }
        Optional<LogFolder> left = LogFolder.find(directory, LogFolder.Kind.EXTERNAL, options.directory());
        if (!keepsData() && left.filter(folder -> folder.files() > 0).isPresent()) {
            throw new BadInputException(directory + " has another engine's log, which engine=" + name()
                    + " would discard; choose another datadir");
        }
        Engine engine = engines.open(directory);
        try {
            left.ifPresent(folder -> LogRecovery.replay(folder, engine));
            return external
                    ? LoggedEngine.around(
                            engine,
                            keepsData(),
                            LogFolder.create(directory, LogFolder.Kind.EXTERNAL, options.directory()),
                            options,
                            opener.orElse(DiskFile.opener(options.direct())))
                    : engine;
        } catch (RuntimeException e) {
            try (engine) {
                throw e;
            }
        }
    }
}
