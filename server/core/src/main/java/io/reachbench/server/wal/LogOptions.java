package io.reachbench.server.wal;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.datadir.LogFolder;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The {@code wal} properties, checked.
 *
 * @param syncEachCommit whether every commit gets a sync of its own, as {@code server.batch=1} asks
 */
public record LogOptions(
        Wal mode, int syncers, Optional<Path> directory, boolean direct, long limitBytes, boolean syncEachCommit) {
    /** @throws BadInputException if they do not fit together, or the directory is unusable */
    public static LogOptions of(Settings settings) {
        LogOptions options = new LogOptions(
                settings.get(ServerSettings.WAL),
                settings.get(ServerSettings.WAL_SYNCERS),
                settings.get(ServerSettings.WAL_DIR),
                settings.get(ServerSettings.WAL_DIRECT),
                settings.get(ServerSettings.WAL_SIZE),
                settings.get(ServerSettings.BATCH) == 1);
        if (options.mode == Wal.EXTERNAL && options.syncers == 0) {
            throw new BadInputException(
                    settings.describe(ServerSettings.WAL_SYNCERS) + ": wal=external needs at least one syncer");
        }
        if (options.mode != Wal.OFF) {
            options.directory.ifPresent(
                    parent -> LogFolder.requireUsable(parent, settings.describe(ServerSettings.WAL_DIR)));
        }
        return options;
    }
}
